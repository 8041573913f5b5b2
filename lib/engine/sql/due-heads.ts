import { sql } from '@/lib/db/client';

/** Later work gets no timer: a poll will find it in time. */
export const HORIZON_MS = 5000;

// As a subquery, the time is hidden from the planner. Expecting few due rows, it would scan the queue at every hop.
const DUE = sql`lease is null and due_at <= (select now() + ${HORIZON_MS}::int * interval '1 millisecond')`;

/**
 * A subquery for the first unleased row of each lane that may be sent to and has a row due within the horizon, with its
 * subscriber's settings version. It hops along the index, so a due backlog costs nothing, and lanes with nothing due are
 * passed over within the index.
 */
export const DUE_HEADS = sql`(
  with recursive head as (
    (select endpoint_id, lane, due_at from hookwell.queue where ${DUE}
      order by endpoint_id, lane, due_at limit 1)
    union all
    select next.* from head, lateral (
      select endpoint_id, lane, due_at from hookwell.queue
      where ${DUE} and (endpoint_id, lane) > (head.endpoint_id, head.lane)
      order by endpoint_id, lane, due_at limit 1) next
  )
  select head.*, s.id as subscriber_id, s.settings_version + i.settings_version as version from head
  cross join lateral (select * from hookwell.endpoint where id = head.endpoint_id limit 1) e
  cross join lateral (select * from hookwell.subscriber where id = e.subscriber_id limit 1) s
  join hookwell.install i on i.id = 1
  where e.disabled_reason is null and e.deleted_at is null and s.deleted_at is null
    and not (e.paused or s.paused or i.paused))`;
