import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { transaction } from '@/lib/db/client';
import { dismiss } from '@/lib/engine/dismiss';
import { parse } from '@/lib/errors';
import { text } from '@/lib/operations/fields';
import { countReached } from './count-deliveries';
import { type Counted, countFixed } from './counted';
import type { DeliveryFilterInput } from './filter';
import { cursorOf, readKeys, statusesOf } from './filter-sql';
import { type ReachedFilter, plainFilter, reachFilter } from './reach-filter';

export const dismissInput = z.strictObject({ note: text(1000).default('') });

const PAGE = 2000;

const dismissible = (filter: ReachedFilter) => ({
  ...filter,
  statuses: statusesOf(filter).filter((status) => status === 'failed' || status === 'skipped'),
  unresolved: true,
});

export async function countDismissible(actor: Actor, which: DeliveryFilterInput) {
  return (await countFixed(dismissible(await reachFilter(actor, 'dismiss', which)), countReached)).counted;
}

/**
 * Takes the matching failed and skipped deliveries off the failure review. For just one, name its event and endpoint.
 * Given what `countDismissible` answered, it takes only those.
 */
export async function dismissDeliveries(
  actor: Actor,
  which: DeliveryFilterInput,
  input: z.input<typeof dismissInput> = {},
  counted?: Counted,
) {
  const asked = await reachFilter(actor, 'dismiss', which);
  const { note } = parse(dismissInput, input);
  const { filter } = await countFixed(dismissible(asked), countReached, counted);
  const detail = { filter: plainFilter({ ...asked, until: filter.until }), note };
  let dismissed = 0;
  let keys = await readKeys(filter, undefined, PAGE);
  for (let first = true; keys.length > 0; first = false) {
    dismissed += await transaction(async () => {
      const subject = { subscriberId: asked.subscriber, targetId: asked.event ?? asked.endpoint };
      if (first) await audit(actor, 'delivery.dismissed', { ...subject, detail });
      return dismiss(keys, note);
    });
    keys = await readKeys(filter, cursorOf(keys.at(-1)!), PAGE);
  }
  return { dismissed };
}
