import { db, query, type Sql, sql, transaction } from '@/lib/db/client';
import { requeue, unqueue } from '@/lib/engine/requeue';
import { log } from '@/lib/log';
import { statusesOf } from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import { nextPage } from './next-page';
import { deliveriesOf, type Selection } from './selection';

/**
 * One worker at a time moves a recovery. The lock is not on its row, which recording updates all the while:
 * a page that held the row would stall the recording of live traffic too.
 */
async function takeTurn(id: string) {
  const [lock] = await query<{ taken: boolean }>(
    sql`select pg_try_advisory_xact_lock(hashtextextended(${id}, 0)) as taken`,
  );
  return lock!.taken;
}

/** Ends those recoveries that have nothing left in the queue. */
const end = (which: Sql) =>
  query(sql`
    update hookwell.recovery r set updated_at = now(),
      status = (case status when 'sending' then 'finished' else 'cancelled' end)::hookwell.recovery_status
    where ${which} and not exists (select from hookwell.queue where recovery_id = r.id)`);

/** The page and the cursor share a commit, so a crash neither loses a delivery nor queues one twice. */
async function queuePage(id: string, selection: Selection, after: string | undefined) {
  const { keys, cursor } = await nextPage(selection, after);
  const evenDelivered = statusesOf(deliveriesOf(selection)).includes('delivered');
  return transaction(async () => {
    if (!(await takeTurn(id))) return false;
    const present = await db().recovery.findUnique({ where: { id }, select: { status: true, cursor: true } });
    if (present?.status !== 'queueing' || (present.cursor ?? undefined) !== after) return false;
    const queued = keys.length ? await requeue(id, keys, evenDelivered) : 0;
    // A cancel that came meanwhile keeps its status, and takes this page back on its turn.
    await query(sql`
      update hookwell.recovery set queued = queued + ${queued}, cursor = to_jsonb(${cursor ?? null}::text),
        status = case when status = 'queueing' and ${!cursor} then 'sending' else status end, updated_at = now()
      where id = ${id}`);
    return true;
  });
}

const takeBackPage = (id: string) =>
  transaction(async () => {
    if (!(await takeTurn(id))) return false;
    const restored = await unqueue(id);
    await end(sql`id = ${id} and status = 'cancelling'`);
    return restored > 0;
  });

/** Queues one page of a recovery or, once it is cancelled, takes one back. Gives whether it did anything. */
export async function advanceRecovery(id: string) {
  const recovery = await db().recovery.findUnique({ where: { id } });
  if (recovery?.status === 'cancelling') return takeBackPage(id);
  if (recovery?.status !== 'queueing') return false;
  const { kind, includeMissing, filter, countedAt, cursor } = recovery;
  return queuePage(
    id,
    { kind, includeMissing, filter: { ...(filter as ReachedFilter), countedAt: countedAt?.toISOString() } },
    (cursor as string | null) ?? undefined,
  );
}

/** The background job. Recoveries take turns a page at a time, so that a large one does not hold up the others. */
export async function advanceRecoveries() {
  const active = await db().recovery.findMany({
    where: {
      status: { in: ['queueing', 'cancelling'] },
      OR: [{ subscriberId: null }, { subscriber: { deletedAt: null } }],
    },
    select: { id: true },
    orderBy: { updatedAt: 'asc' },
    take: 10,
  });
  let more = false;
  for (const { id } of active) {
    try {
      if (await advanceRecovery(id)) more = true;
    } catch (err) {
      log().error({ err, recoveryId: id }, 'A page of a recovery failed, and will be tried again');
    }
  }
  await end(sql`status = 'sending'`);
  return more;
}
