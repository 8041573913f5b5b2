import { db, queryAlone, sql } from '@/lib/db/client';
import { wakeJob } from './wake';

const PAGE = 2000;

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

/** Tries the waiting retries of an endpoint that has come back. Says whether another may be waiting for this. */
export async function catchUp() {
  const endpoint = await db().endpoint.findFirst({ where: { catchUpDue: true }, select: { id: true } });
  if (!endpoint) return false;
  for (const lane of ['line', 'live']) {
    for (let after: string | null = '-infinity'; after; after = await bringForward(endpoint.id, lane, after));
  }
  await db().endpoint.updateMany({ where: endpoint, data: { catchUpDue: false } });
  wakeJob('deliveries');
  return true;
}
