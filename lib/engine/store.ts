import { setImmediate as nextTurn } from 'node:timers/promises';
import { batcher } from '@/lib/batcher';
import { isUnavailable } from '@/lib/db/errors';
import { counters } from './counters';
import { dispatcher } from './dispatcher';
import type { Lease, Sendable } from './job';
import { newLeaseToken } from './leases';
import type { EndpointSettings, SubscriberSettings } from './settings';
import { type EventRow, type Route, storeEvents } from './sql/store-events';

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

/** Takes room for each endpoint that it routes as `handed`. */
function route({ deliverAt, payload }: NewEvent, endpoint: EndpointSettings): Route {
  if (endpoint.disabled) return 'skipped';
  if (deliverAt && deliverAt.getTime() > Date.now()) return 'waiting';
  if (endpoint.ordered) return 'lined';
  return dispatcher().reserve(endpoint, payload.length) ? 'handed' : 'waiting';
}

function toRow({ event, subscriber, endpoints, idempotency }: Plan, routes: Route[]) {
  const row: EventRow = {
    id: event.id,
    subscriber: subscriber.id,
    version: subscriber.version,
    type: event.eventType,
    payload: event.payload,
    uid: event.uid,
    contentType: event.contentType,
    channels: event.channels?.join(),
    tags: event.tags?.join(),
    deliverAt: event.deliverAt,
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

function passOn({ event, endpoints }: Plan, routes: Route[], stored: boolean, lease: Lease) {
  const sender = dispatcher();
  endpoints.forEach((endpoint, index) => {
    const way = routes[index];
    if (way === 'handed' && stored) sender.send({ endpoint, event, lease });
    else if (way === 'handed') sender.unreserve(endpoint, event.payload.length);
    else if (way !== 'skipped' && stored && !endpoint.paused) sender.wakeAt(endpoint, event.deliverAt?.getTime() ?? 0);
  });
}

/**
 * Within a few turns of the event loop the publishers are answered, and their next events go to the database.
 * Sending only then fills the time in which this process would wait for that commit.
 */
async function afterNextBatch(work: () => void) {
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  work();
}

async function storeTogether(groups: Plan[][]) {
  await dispatcher().keepsUp();
  const plans = withoutRepeats(groups.flat());
  const routes = plans.map(({ event, endpoints }) => endpoints.map((endpoint) => route(event, endpoint)));
  const lease = { token: newLeaseToken(), step: 0, catchingUp: false, recoveryId: null };
  const rows = plans.map((plan, index) => toRow(plan, routes[index]!));

  let stored = new Set<string>();
  try {
    stored = await storeEvents(rows, lease.token);
  } finally {
    void afterNextBatch(() =>
      plans.forEach((plan, index) => passOn(plan, routes[index]!, stored.has(plan.event.id), lease)),
    );
  }
  counters().accepted += stored.size;
  return groups.map(() => stored);
}

const weigh = ({ event, endpoints }: Plan) => Math.max(event.payload.length / 4e6, (1 + endpoints.length) / 4000);

/** Stores a group of events in one commit, in order, with whatever others arrive at the same time. Gives the ids stored. */
export const store = batcher<Plan[], Set<string>>({
  run: storeTogether,
  // Two small statements at once measured slower than one of twice the size.
  overlapFrom: 0.04,
  weigh: (group) => group.reduce((sum, plan) => sum + weigh(plan), 0),
  splitOn: (error) => !isUnavailable(error),
});
