import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { db, type Prisma, query, sql } from '@/lib/db/client';
import { notFound } from '@/lib/errors';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';

export type RecoveryRow = Awaited<ReturnType<typeof readRecoveries>>[number];

type Which = Pick<Prisma.RecoveryFindManyArgs, 'where' | 'orderBy' | 'take'>;

/** Recoveries with their progress. `total` is the count at the start until all is queued, and exact from then on. */
export async function readRecoveries(actor: Actor, which: Which) {
  const recoveries = await db().recovery.findMany({
    ...which,
    omit: { cursor: true },
    include: { subscriber: { select: { name: true } } },
  });
  const waiting = await query<{ id: string; count: number }>(sql`
    select recovery_id as id, count(*)::int from hookwell.queue
    where recovery_id = any(${recoveries.map(({ id }) => id)}) group by 1`);
  return recoveries.map(({ subscriber, ...recovery }) => {
    const { id, status, expected, queued } = recovery;
    const total = status === 'sending' || status === 'finished' ? queued : Math.max(expected, queued);
    const unqueued = status === 'queueing' ? total - queued : 0;
    return {
      ...recovery,
      filter: recovery.filter as DeliveryFilter,
      // A subscriber is not told the addresses of the publisher's staff, or the names of its keys.
      createdBy: can(actor, 'readAll') || recovery.createdBy === actor.label ? recovery.createdBy : null,
      subscriberName: subscriber?.name ?? null,
      total,
      remaining: (waiting.find((row) => row.id === id)?.count ?? 0) + unqueued,
      done: status === 'finished' || status === 'cancelled',
    };
  });
}

export async function readRecovery(actor: Actor, id: string) {
  const [recovery] = await readRecoveries(actor, { where: { id } });
  if (!recovery) throw notFound('Recovery');
  return recovery;
}
