import { sql } from '@/lib/db/client';
import type { DeliveryKey } from '@/lib/engine/job';
import { allOf } from '@/lib/operations/deliveries/conditions';
import { cursorOf, readKeys } from '@/lib/operations/deliveries/filter-sql';
import { readMissing, targetsOf } from './missing';
import { deliveriesOf, endpointCounted, RECOVERABLE, type Selection, UNDER_WAY } from './selection';

const PAGE = 1000;

/** The next deliveries to queue, in the order of publishing. The last page has no `cursor`. */
export async function nextPage(
  selection: Selection,
  after?: string,
): Promise<{ keys: DeliveryKey[]; cursor?: string }> {
  const filter = deliveriesOf(selection);
  const queueable = allOf(RECOVERABLE, endpointCounted(filter), sql`not ${UNDER_WAY}`);
  if (!selection.includeMissing) {
    const keys = await readKeys(filter, after, PAGE, queueable);
    return { keys, cursor: keys.length === PAGE ? cursorOf(keys.at(-1)!) : undefined };
  }
  // Both kinds are taken from the same run of events, so that an ordered endpoint gets them in order.
  const { keys, last } = await readMissing(selection.filter, await targetsOf(selection.filter), after);
  const inRun = allOf(queueable, after && sql`d.event_id > ${after}`, last && sql`d.event_id <= ${last}`);
  keys.push(...(await readKeys(filter, undefined, 100_000, inRun)));
  return { keys: keys.sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1)), cursor: last };
}
