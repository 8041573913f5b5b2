import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { Block } from '@/lib/mail/layout';
import { type Cause, causeLabel, explain } from '@/lib/outbound/causes';
import { recoverableUntil } from '../retention/periods';
import { exhaustedIn, groupItems, type Item } from './items';

// Nothing that a receiver answered goes into an alert: it could echo a payload or a credential.

/** How many boxes a mail shows. The rest are summed up in a line. */
const LISTED = 20;

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;

export const deliveries = (count: number) => counted(count, 'delivery', 'deliveries');

export const utc = (time: Date) =>
  `${time.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' })} UTC`;

/** Operational webhooks are the publisher's own. Their subscriber is no customer, and their pages are in the console. */
export const isOperational = (subscriberId: string) => subscriberId === SYSTEM_SUBSCRIBER_ID;

export const recoverPath = (subscriberId: string) =>
  isOperational(subscriberId)
    ? `/admin/deliveries?subscriber=${subscriberId}&unresolved=1&recover=1`
    : `/portal/${subscriberId}/deliveries?unresolved=1&recover=1`;

export const endpointLink = (subscriberId: string, endpointId: string) => ({
  label: 'Open the endpoint',
  url: isOperational(subscriberId)
    ? `/admin/operational-webhooks/${endpointId}`
    : `/portal/${subscriberId}/endpoints/${endpointId}`,
});

/** How a mail about the operational endpoints begins its subject and its text, and says why it came. */
export const OPERATIONAL_FRAME = {
  topic: 'Operational webhooks',
  about: 'This is about the operational webhooks that Hookwell sends to your own backend.',
  why: 'You get this as an admin.',
};

/** The same for a subscriber's endpoints. */
export const subscriberFrame = (publisher: string, name: string) => ({
  topic: `Webhooks for ${name}`,
  about: `This is about the webhooks that ${publisher} sends to ${name}.`,
  why: `You get this as an owner or alert address of ${name}.`,
});

export const whatHappened = (cause: Cause | null) => (cause ? explain({ cause }).what : '');

/** What an item says of its endpoint, without the cause. */
export function headline({ kind, count, cause }: Item) {
  switch (kind) {
    case 'exhausted':
      return `${deliveries(count)} ran out of retries.`;
    case 'failing':
      return 'Every attempt has failed for at least 15 minutes.';
    case 'recovered':
      return 'It was failing, and takes deliveries again.';
    case 'disabled':
      // Every other disabling follows a failed attempt, which has a cause.
      if (!cause) return 'It was disabled, because its deliveries waited too long.';
      return `It was disabled, because it ${cause === 'gone' ? 'answered 410 Gone' : 'kept failing'}.`;
  }
}

/** Until when all the exhausted deliveries among `items` are kept. */
export function deadline(items: Item[]): Block[] {
  const until = items.reduce(
    (first, { kind, oldestEventId, firstAt }) =>
      kind === 'exhausted' && oldestEventId ? Math.min(first, +recoverableUntil(oldestEventId, firstAt)) : first,
    Infinity,
  );
  if (until === Infinity) return [];
  return [`Failed deliveries can be recovered until ${utc(new Date(until))}. After that the oldest are deleted.`];
}

/** "1,200 × Timed out, 3 × Not found". */
export const causesOf = (items: Item[]) =>
  groupItems(
    items.filter(({ kind }) => kind === 'exhausted'),
    'cause',
  )
    .map((group) => {
      const { cause } = group[0];
      return `${exhaustedIn(group).toLocaleString('en-US')} × ${cause ? causeLabel(cause) : 'Not attempted'}`;
    })
    .join(', ');

/** A box for each of the first groups, and a line that counts the others. */
export function listed<Group extends Item[]>(groups: Group[], noun: string, box: (group: Group) => Block): Block[] {
  const rest = groups.slice(LISTED);
  const failed = exhaustedIn(rest.flat());
  const others = `And ${counted(rest.length, `more ${noun}`)}${failed ? `, with ${deliveries(failed)} failed` : ''}.`;
  return [...groups.slice(0, LISTED).map(box), ...(rest.length ? [others] : [])];
}
