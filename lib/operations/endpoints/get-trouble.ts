import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { db, type Endpoint as EndpointRow, sql } from '@/lib/db/client';
import { idFloor } from '@/lib/ids';
import { readAttempts } from '@/lib/operations/deliveries/attempt-rows';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';

// An attempt's id holds the time at which it began, up to one request timeout before it was known to have failed.
const LONGEST_REQUEST_MS = 150_000;

async function readLastFailure({ id, failingSince, disabledAt, disabledReason }: EndpointRow) {
  const since = disabledReason && disabledReason !== 'manual' ? (failingSince ?? disabledAt) : failingSince;
  if (!since) return undefined;
  const [attempt] = await readAttempts(
    sql`a.endpoint_id = ${id} and a.id >= ${idFloor('atmpt', since.getTime() - LONGEST_REQUEST_MS)}
      and a.cause is not null and not (select test from hookwell.event where id = a.event_id)`,
    { descending: true, take: 1 },
  );
  return attempt;
}

async function readHolder(actor: Actor, { id, subscriberId, ordered }: EndpointRow) {
  const gate = ordered ? await db().gate.findUnique({ where: { id } }) : null;
  if (!gate?.holderId) return undefined;
  const { data } = await listDeliveries(actor, { subscriber: subscriberId, endpoint: id, event: gate.holderId });
  return data.find(({ holdsLine, cause }) => holdsLine && cause);
}

/** What is wrong with an endpoint now: the latest of its unbroken failures, and the failing delivery that holds its line. */
export async function getTrouble(actor: Actor, ref: EndpointRef) {
  const endpoint = await reachEndpoint(actor, 'read', ref);
  return { lastFailure: await readLastFailure(endpoint), holder: await readHolder(actor, endpoint) };
}

export type Trouble = Awaited<ReturnType<typeof getTrouble>>;
