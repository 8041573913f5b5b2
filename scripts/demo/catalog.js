import { randomInt } from 'node:crypto';

export const SETTINGS = {
  ALLOWED_SUBNETS: 'loopback',
  RETRY_SCHEDULE: '1s,3s,6s',
  ALERT_DELAY: '5s',
  // The generated history begins 30 days back.
  RETENTION: '60d',
  LOG_LEVEL: 'warn',
};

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
  const payload = (at = Date.now()) => ({ type: name, timestamp: new Date(at).toISOString(), data: data() });
  const example = payload();
  const fields = { groupName, description, schemas: { 1: schemaOf(example) }, example: JSON.stringify(example) };
  return { name, fields, payload };
});

/** Each endpoint is named after the receiver behind it. `share` is the subscriber's part of the traffic. */
export const SUBSCRIBERS = [
  { uid: 'bakery', name: 'Example Bakery', share: 6, endpoints: { healthy: null } },
  { uid: 'freight', name: 'Example Freight', share: 2, endpoints: { slow: null } },
  { uid: 'studio', name: 'Example Studio', share: 2, endpoints: { flaky: null } },
  { uid: 'market', name: 'Example Market', share: 10, endpoints: { healthy: ['order.*'], dead: ['invoice.*'] } },
];

/** The subscriber with something to see in its portal. */
export const TROUBLED = 'market';

const draw = (choices) => choices[randomInt(choices.length)];

const LOTS = SUBSCRIBERS.flatMap(({ uid, share }) => Array(share).fill(uid));

/** Who gets the next event, and its type. */
export const drawEvent = () => ({ uid: draw(LOTS), type: draw(EVENT_TYPES) });
