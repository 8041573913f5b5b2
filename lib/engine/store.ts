import { batcher } from '@/lib/batcher';
import { isUnavailable } from '@/lib/db/errors';
import { counters } from './counters';
import { dispatcher } from './dispatcher';
import type { Sendable } from './job';
import { newLeaseToken } from './leases';
import type { EndpointSettings, SubscriberSettings } from './settings';
import { type EventRow, storeEvents } from './sql/store-events';

export interface NewEvent extends Sendable {
  channels: string[] | null;
  tags: string[] | null;
  deliverAt: Date | null;
}

/** An event that has been matched and is ready to store. */
export interface Plan {
  event: NewEvent;
  subscriber: SubscriberSettings;
  endpoints: EndpointSettings[];
  idempotency?: { key: string; fingerprint: string };
}

type Route = 'handed' | 'waiting' | 'lined' | 'skipped';

/** Takes room for each endpoint that it routes as `handed`. */
function route({ deliverAt, payload }: NewEvent, endpoint: EndpointSettings): Route {
  if (endpoint.disabled) return 'skipped';
  if (deliverAt && deliverAt.getTime() > Date.now()) return 'waiting';
  if (endpoint.ordered) return 'lined';
  return dispatcher().reserve(endpoint, payload.length) ? 'handed' : 'waiting';
}

function toRow({ event, subscriber, endpoints, idempotency }: Plan, routes: Route[], start: number) {
  const row: EventRow = {
    id: event.id,
    subscriber: subscriber.id,
    version: subscriber.version,
    type: event.eventType,
    uid: event.uid ?? undefined,
    contentType: event.contentType ?? undefined,
    channels: event.channels ?? undefined,
    tags: event.tags ?? undefined,
    deliverAt: event.deliverAt ?? undefined,
    start,
    bytes: event.payload.length,
    key: idempotency?.key,
    fingerprint: idempotency?.fingerprint,
    count: endpoints.length,
    handed: undefined,
    waiting: undefined,
    lined: undefined,
    skipped: undefined,
  };
  routes.forEach((way, index) => (row[way] = row[way] ? `${row[way]},${endpoints[index]!.id}` : endpoints[index]!.id));
  return row;
}

/** One statement cannot insert a key or a uid twice. The later event is left out, and is then found to be a repeat. */
function withoutRepeats(plans: Plan[]) {
  const seen = new Set<string | null | undefined>();
  return plans.filter(({ event, subscriber, idempotency }) => {
    const [key, uid] = [idempotency?.key, event.uid && `${subscriber.id} ${event.uid}`];
    if ((key && seen.has(key)) || (uid && seen.has(uid))) return false;
    return seen.add(key).add(uid);
  });
}

async function storeTogether(groups: Plan[][]) {
  const sender = dispatcher();
  await sender.recordingKeepsUp();
  const plans = withoutRepeats(groups.flat());
  const routes = plans.map(({ event, endpoints }) => endpoints.map((endpoint) => route(event, endpoint)));
  const lease = { token: newLeaseToken(), step: 0, catchingUp: false, recoveryId: null };
  let end = 1;
  const rows = plans.map((plan, index) => {
    const row = toRow(plan, routes[index]!, end);
    end += row.bytes;
    return row;
  });

  let stored = new Set<string>();
  try {
    stored = await storeEvents(rows, Buffer.concat(plans.map(({ event }) => event.payload)), lease.token);
  } finally {
    plans.forEach(({ event, endpoints }, index) =>
      endpoints.forEach((endpoint, nth) => {
        const way = routes[index]![nth];
        if (!stored.has(event.id)) return way === 'handed' && sender.unreserve(endpoint, event.payload.length);
        if (way === 'handed') sender.send({ endpoint, event, lease });
        else if (way !== 'skipped' && !endpoint.paused) sender.wakeAt(endpoint, event.deliverAt?.getTime() ?? 0);
      }),
    );
  }
  counters().accepted += stored.size;
  return groups.map(() => stored);
}

const weigh = ({ event, endpoints }: Plan) => Math.max(event.payload.length / 4e6, (1 + endpoints.length) / 4000);

/** Stores a group of events in one commit, in order, with whatever others arrive at the same time. Gives the ids stored. */
export const store = batcher<Plan[], Set<string>>({
  run: storeTogether,
  // While one statement waits for the disk, the next batch is read and sent.
  concurrency: 2,
  weigh: (group) => group.reduce((sum, plan) => sum + weigh(plan), 0),
  splitOn: (error) => !isUnavailable(error),
});
