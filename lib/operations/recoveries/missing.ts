import { db, query, sql } from '@/lib/db/client';
import { type Matchable, matchEach } from '@/lib/engine/matches';
import { currentSettings } from '@/lib/engine/settings';
import { inSlices, type Work } from '@/lib/engine/slices';
import type { DeliveryKey } from '@/lib/engine/job';
import { allOf, madeBetween, whereEvent } from '@/lib/operations/deliveries/conditions';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import { payloadSize } from '@/lib/operations/events/rows';
import { fitting } from '@/lib/operations/paging';
import { WITHHELD } from './selection';

interface Candidate {
  id: string;
  eventType: string;
  channels: string[];
  sentTo: string[];
}

const PAIRS_A_PAGE = 2000;
/** Filters are run on a page's payloads without a break. */
const PAYLOADS_A_PAGE = 50;

/** The endpoints that could be missing events. */
export async function targetsOf({ subscriber, endpoint }: ReachedFilter) {
  const rows = await db().endpoint.findMany({
    where: { subscriberId: subscriber!, deletedAt: null, disabledReason: null, ...(endpoint && { id: endpoint }) },
    select: { id: true, payloadFilter: true },
    orderBy: { id: 'asc' },
  });
  const settings = await currentSettings(subscriber!);
  return rows.flatMap(({ id, payloadFilter }) => {
    const present = settings.endpoints.get(id);
    return present ? { id, settings: present, readsPayload: payloadFilter !== null } : [];
  });
}

export type Targets = Awaited<ReturnType<typeof targetsOf>>;

/** As many of the first events as fit into a page, with their payloads. */
async function withPayloads(candidates: Candidate[]) {
  const events = await fitting(candidates, { keyOf: ({ id }) => id, bytes: payloadSize });
  const rows = await query<{ id: string; payload: Uint8Array | null }>(
    sql`select id, payload from hookwell.event where id = any(${events.map(({ id }) => id)})`,
  );
  const payloads = new Map(rows.map(({ id, payload }) => [id, payload]));
  return events.map((event) => ({ ...event, payload: payloads.get(event.id) ?? null }));
}

function* findMissing(events: (Candidate & Matchable)[], targets: Targets): Work<DeliveryKey[]> {
  const keys = [];
  for (const event of events) {
    const unsent = targets.filter(({ id }) => !event.sentTo.includes(id)).map(({ settings }) => settings);
    const matches = yield* matchEach(unsent, event);
    for (const [index, { id }] of unsent.entries()) {
      if (matches[index] === true) keys.push({ eventId: event.id, endpointId: id });
    }
  }
  return keys;
}

/** Looks at one page of events for those never sent to a target that matches now. `last` is absent on the last page. */
export async function readMissing(filter: ReachedFilter, targets: Targets, after: string | undefined) {
  const readsPayload = targets.some((target) => target.readsPayload);
  const take = Math.min(Math.ceil(PAIRS_A_PAGE / (targets.length || 1)), readsPayload ? PAYLOADS_A_PAGE : Infinity);
  const where = allOf(whereEvent(filter), madeBetween(sql`e.id`, 'msg', filter), after && sql`e.id > ${after}`);
  const candidates = await query<Candidate>(sql`
    select id, event_type as "eventType", coalesce(channels, '{}') as channels,
      array(select endpoint_id from hookwell.delivery_log where event_id = e.id) as "sentTo"
    from hookwell.event e where ${where} and not e.test and ${WITHHELD} is not true order by e.id limit ${take}`);
  const events = readsPayload
    ? await withPayloads(candidates)
    : candidates.map((event) => ({ ...event, payload: null }));
  const keys = await inSlices(`recovery of ${filter.subscriber}`, findMissing(events, targets));
  return { keys, last: events.length === take || events.length < candidates.length ? events.at(-1)!.id : undefined };
}

export async function countMissing(filter: ReachedFilter) {
  const targets = await targetsOf(filter);
  let count = 0;
  let after: string | undefined;
  do {
    const { keys, last } = await readMissing(filter, targets, after);
    count += keys.length;
    after = last;
  } while (after);
  return count;
}
