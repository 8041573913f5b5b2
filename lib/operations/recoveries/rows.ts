import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { db, type Prisma, query, type Recovery, sql } from '@/lib/db/client';
import type { RecoveryOutcome } from '@/lib/engine/sql/count-outcomes';
import { notFound } from '@/lib/errors';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { Cause } from '@/lib/outbound/causes';
import { HOLD, type Hold } from './holds';

export type RecoveryRow = Awaited<ReturnType<typeof readRecoveries>>[number];

type Which = Pick<Prisma.RecoveryFindManyArgs, 'where' | 'orderBy' | 'take'>;

interface Waiting {
  id: string;
  hold: Hold | null;
  count: number;
}

interface Outcome {
  id: string;
  outcome: RecoveryOutcome;
  cause: Cause | null;
  statusCode: number;
  count: number;
}

const ofRecoveries = (ids: string[], endpointId?: string) =>
  sql`recovery_id = any(${ids}) and endpoint_id = coalesce(${endpointId ?? null}, endpoint_id)`;

const readWaiting = (ids: string[], endpointId?: string) =>
  query<Waiting>(sql`
    select q.recovery_id as id, ${HOLD} as hold, sum(q.count)::int as count
    from (
      select recovery_id, endpoint_id, count(*) from hookwell.queue where ${ofRecoveries(ids, endpointId)} group by 1, 2
    ) q join hookwell.endpoint p on p.id = q.endpoint_id
    group by 1, 2 order by 2`);

const readOutcomes = (ids: string[], endpointId?: string) =>
  query<Outcome>(sql`
    select recovery_id as id, outcome, nullif(cause, '') as cause, status_code as "statusCode", sum(count)::int as count
    from hookwell.recovery_count where ${ofRecoveries(ids, endpointId)} group by 1, 2, 3, 4 order by count desc, 2, 4`);

const sum = (rows: { count: number }[]) => rows.reduce((total, { count }) => total + count, 0);

/** `total` is the count at the start until all is queued, and exact from then on. */
function wholeOf({ status, expected, queued, delivered, failed }: Omit<Recovery, 'cursor'>) {
  const allQueued = status === 'sending' || status === 'finished';
  const total = allQueued ? queued : Math.max(expected, queued);
  const unqueued = status === 'queueing' ? total - queued : 0;
  return { total, delivered, failed, unqueued, leftOut: Math.max(0, expected - total) };
}

function shareOf(outcomes: Outcome[]) {
  const count = (wanted: RecoveryOutcome) => sum(outcomes.filter(({ outcome }) => outcome === wanted));
  return { total: count('queued'), delivered: count('delivered'), failed: count('failed'), unqueued: 0, leftOut: 0 };
}

/** Recoveries with their progress. Given an endpoint, one that spans endpoints gives only that endpoint's share. */
export async function readRecoveries(actor: Actor, which: Which, endpointId?: string) {
  const recoveries = await db().recovery.findMany({
    ...which,
    omit: { cursor: true },
    include: { subscriber: { select: { name: true } } },
  });
  const ids = recoveries.map(({ id }) => id);
  const allWaiting = await readWaiting(ids, endpointId);
  const allOutcomes = await readOutcomes(ids, endpointId);
  return recoveries.map(({ subscriber, ...recovery }) => {
    const filter = recovery.filter as DeliveryFilter;
    const waiting = allWaiting.filter(({ id }) => id === recovery.id);
    const outcomes = allOutcomes.filter(({ id }) => id === recovery.id);
    const isShare = Boolean(endpointId && !filter.endpoint);
    const { unqueued, ...counts } = isShare ? shareOf(outcomes) : wholeOf(recovery);
    const done = recovery.status === 'finished' || recovery.status === 'cancelled';
    const skips = outcomes.flatMap(({ outcome, count }) =>
      outcome === 'queued' || outcome === 'delivered' || outcome === 'failed' ? [] : { reason: outcome, count },
    );
    return {
      ...recovery,
      /** `leftOut` were counted, but were not queued: they had been delivered or could not be sent by then. */
      ...counts,
      filter,
      // A subscriber is not told the addresses of the publisher's staff, or the names of its keys.
      createdBy: can(actor, 'readAll') || recovery.createdBy === actor.label ? recovery.createdBy : null,
      subscriberName: subscriber?.name ?? null,
      isShare,
      done,
      remaining: sum(waiting) + unqueued,
      /** Of the remaining, those that something holds. */
      holds: waiting.flatMap(({ hold, count }) => (hold ? { hold, count } : [])),
      /** How the failed ones were answered, commonest first. */
      answers: outcomes.flatMap(({ cause, statusCode, count }) => (cause ? { cause, statusCode, count } : [])),
      /** Skipped while they waited, or taken back by cancelling. */
      notSent: done ? Math.max(0, counts.total - counts.delivered - counts.failed) : sum(skips),
      skips,
    };
  });
}

export async function readRecovery(actor: Actor, id: string) {
  const [recovery] = await readRecoveries(actor, { where: { id } });
  if (!recovery) throw notFound('Recovery');
  return recovery;
}
