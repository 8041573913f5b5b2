import { afterCommit, db, query, queryAlone, sql, type Sql } from '@/lib/db/client';
import { wakeJob } from './wake';

const PAGE = 2000;
const ENDPOINTS_A_RUN = 50;

/** Pages by due time. A row that has failed its catch-up returns to its old due time, behind the cursor. */
async function bringForward(endpointId: string, lane: string, after: string) {
  const [page] = await queryAlone<{ last: string | null }>(sql`
    with waiting as (
      select due_at from hookwell.queue
      where endpoint_id = ${endpointId} and lane = ${lane}::hookwell.lane and lease is null
        and due_at > greatest(${after}::timestamptz, now())
      order by due_at limit ${PAGE}
    ),
    moved as (
      update hookwell.queue set resume_at = due_at, due_at = now() where ctid = any(array(
        select ctid from hookwell.queue
        where endpoint_id = ${endpointId} and lane = ${lane}::hookwell.lane and lease is null and step > 0
          and due_at > greatest(${after}::timestamptz, now()) and due_at <= (select max(due_at) from waiting)
        for update skip locked))
    )
    select max(due_at)::text as last from waiting`);
  return page!.last;
}

/** Tries the waiting retries of endpoints that have come back or were resumed. Says whether more may be waiting for this. */
export async function catchUp() {
  const due = await db().endpoint.findMany({
    where: { catchUpDue: true },
    select: { id: true },
    take: ENDPOINTS_A_RUN,
  });
  for (const endpoint of due) {
    for (const lane of ['line', 'live']) {
      for (let after: string | null = '-infinity'; after; after = await bringForward(endpoint.id, lane, after));
    }
    await db().endpoint.updateMany({ where: endpoint, data: { catchUpDue: false } });
    wakeJob('deliveries');
  }
  return due.length > 0;
}

/** Only endpoints with something waiting are written. They are locked in id order, as recording locks them. */
async function askForCatchUp(endpoints: Sql) {
  await query(sql`
    update hookwell.endpoint set catch_up_due = true where id = any(array(
      select id from hookwell.endpoint e
      where ${endpoints} and deleted_at is null and (
        select true from hookwell.queue
        where endpoint_id = e.id and lane = any('{line,live}') and lease is null and due_at > now() limit 1)
      order by id for no key update))`);
  await afterCommit(() => wakeJob('catch-up'));
}

// Call these in the transaction that ends a pause. What failed before it then goes now, and not at its next retry.
export const endpointResumed = (id: string) => askForCatchUp(sql`id = ${id}`);
export const subscriberResumed = (id: string) => askForCatchUp(sql`subscriber_id = ${id}`);
export const sendingResumed = () => askForCatchUp(sql`true`);
