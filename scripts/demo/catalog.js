import { randomInt } from 'node:crypto';

const id = (prefix) => `${prefix}_${randomInt(100_000, 1_000_000)}`;
const invoice = () => ({ invoiceId: id('inv'), amount: randomInt(500, 90_000), currency: 'EUR' });

const TYPES = [
  ['invoice.paid', 'Invoices', 'An invoice was paid in full.', invoice],
  [
    'invoice.overdue',
    'Invoices',
    'An invoice has passed its due date.',
    () => ({ ...invoice(), daysLate: randomInt(1, 30) }),
  ],
  [
    'order.created',
    'Orders',
    'An order was placed.',
    () => ({ orderId: id('ord'), items: randomInt(1, 9), gift: false }),
  ],
  ['order.shipped', 'Orders', 'An order has left the warehouse.', () => ({ orderId: id('ord'), tracking: id('trk') })],
];

function schemaOf(value) {
  if (typeof value !== 'object') return { type: typeof value === 'number' ? 'integer' : typeof value };
  const properties = Object.fromEntries(Object.entries(value).map(([name, field]) => [name, schemaOf(field)]));
  return { type: 'object', properties, required: Object.keys(value) };
}

export const EVENT_TYPES = TYPES.map(([name, groupName, description, data]) => {
  const payload = () => ({ type: name, timestamp: new Date().toISOString(), data: data() });
  const example = payload();
  const fields = { groupName, description, schemas: { 1: schemaOf(example) }, example: JSON.stringify(example) };
  return { name, fields, payload };
});

/** Each endpoint is named after the receiver behind it. */
export const SUBSCRIBERS = [
  { uid: 'bakery', name: 'Example Bakery', endpoints: { healthy: null } },
  { uid: 'freight', name: 'Example Freight', endpoints: { slow: null } },
  { uid: 'studio', name: 'Example Studio', endpoints: { flaky: null } },
  { uid: 'market', name: 'Example Market', endpoints: { healthy: ['order.*'], dead: ['invoice.*'] } },
];

/** The subscriber with something to see in its portal. */
export const TROUBLED = 'market';
