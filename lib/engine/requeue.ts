import { afterCommit, query, sql } from '@/lib/db/client';
import type { DeliveryKey } from './job';
import { countOutcomes } from './sql/count-outcomes';
import { keyRows, lockDeliveries } from './sql/lock-deliveries';
import { wakeJob } from './wake';

/**
 * Queues deliveries, or events never sent to an endpoint, with a fresh schedule, and gives their number. It leaves out
 * what cannot be sent, and what is being sent or recovered already. One that waits in an ordered line keeps its place.
 * Without `evenDelivered` it also leaves out what has been delivered since the keys were picked; with it, such a
 * delivery stays delivered while it is replayed. Call it in a transaction.
 */
export async function requeue(recoveryId: string, keys: DeliveryKey[], evenDelivered = false) {
  await lockDeliveries(keys);
  const [result] = await query<{ count: number }>(sql`
    with queued as (
      insert into hookwell.queue as q
        (event_id, endpoint_id, subscriber_id, event_type, bytes, lane, logged, recovery_id, former_status)
      select k.event_id, k.endpoint_id, e.subscriber_id, e.event_type, e.bytes, 'recovery', d.status is not null,
        ${recoveryId}, d.status
      from ${keyRows(keys)}
      -- The lock keeps retention from deleting the event meanwhile.
      cross join lateral (
        select subscriber_id, event_type, octet_length(payload) as bytes from hookwell.event
        where id = k.event_id and payload is not null and cancelled_at is null and not test for key share) e
      left join lateral (
        select status from hookwell.delivery where event_id = k.event_id and endpoint_id = k.endpoint_id limit 1) d on true
      where (select subscriber_id from hookwell.endpoint where id = k.endpoint_id and deleted_at is null) = e.subscriber_id
        and (${evenDelivered} or d.status is distinct from 'delivered')
      on conflict (event_id, endpoint_id) do update set
        recovery_id = excluded.recovery_id, former_step = q.step,
        former_status = case when q.former_status = 'delivered' then q.former_status else 'pending' end,
        former_due_at = coalesce(q.resume_at, q.due_at), step = 0, due_at = now(), queued_at = now(), resume_at = null,
        lane = case when q.lane = 'line' then q.lane else 'recovery' end
      where q.lease is null and q.recovery_id is null and q.logged
      returning event_id, endpoint_id, subscriber_id, event_type, logged
    ),
    reopened as (
      insert into hookwell.delivery as d (event_id, endpoint_id, subscriber_id, event_type, status)
      select event_id, endpoint_id, subscriber_id, event_type, 'pending' from queued where logged
      on conflict (event_id, endpoint_id) do update set status = 'pending' where d.status in ('failed', 'skipped')
    ),
    counted as (${countOutcomes(sql`select ${recoveryId}::text, endpoint_id, 'queued', '', 0 from queued`)})
    select count(*)::int as count from queued`);
  await afterCommit(() => wakeJob('deliveries'));
  return result!.count;
}

/** Returns a page of a recovery's unsent deliveries to their former state, and gives their number. */
export async function unqueue(recoveryId: string) {
  const [result] = await query<{ count: number }>(sql`
    with unsent as (
      select ctid, former_status from hookwell.queue where recovery_id = ${recoveryId} and lease is null
      limit 2000 for update skip locked
    ),
    waiting as (
      update hookwell.queue set recovery_id = null, step = coalesce(former_step, step),
        due_at = coalesce(former_due_at, due_at), lane = case when lane = 'recovery' then 'live' else lane end
      where ctid = any(array(select ctid from unsent where former_status = 'pending'))
    ),
    removed as (
      delete from hookwell.queue
      where ctid = any(array(select ctid from unsent where former_status is distinct from 'pending'))
      returning *
    ),
    restored as (
      insert into hookwell.delivery (event_id, endpoint_id, subscriber_id, event_type, status)
      select event_id, endpoint_id, subscriber_id, event_type, coalesce(former_status, 'failed')
      from removed where logged order by 1, 2
      on conflict (event_id, endpoint_id) do update set status = excluded.status
    )
    select count(*)::int as count from unsent`);
  return result!.count;
}
