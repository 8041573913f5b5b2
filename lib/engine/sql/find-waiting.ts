import { queryAlone, sql } from '@/lib/db/client';

export interface Waiting {
  endpointId: string;
  subscriberId: string;
  version: number | null;
  /** Until its first row is due; zero for a disabled or deleted endpoint, whose rows are skipped at once. */
  inMs: number;
}

/** The endpoints with work due within `horizonMs`. It hops from lane to lane, so a backlog's size costs nothing. */
export function findWaiting(horizonMs: number) {
  return queryAlone<Waiting>(sql`
    with recursive head as (
      (select endpoint_id, lane, due_at, subscriber_id from hookwell.queue where lease is null
        order by endpoint_id, lane, due_at limit 1)
      union all
      select next.* from head, lateral (
        select endpoint_id, lane, due_at, subscriber_id from hookwell.queue
        where lease is null and (endpoint_id, lane) > (head.endpoint_id, head.lane)
        order by endpoint_id, lane, due_at limit 1) next
    )
    select h.endpoint_id as "endpointId", h.subscriber_id as "subscriberId",
      s.settings_version + i.settings_version as version,
      case when stopped then 0 else greatest(0, extract(epoch from h.due_at - now()) * 1000) end::float8 as "inMs"
    from (select endpoint_id, subscriber_id, min(due_at) as due_at from head group by 1, 2) h
    left join hookwell.endpoint e on e.id = h.endpoint_id
    left join hookwell.subscriber s on s.id = h.subscriber_id
    join hookwell.install i on i.id = 1,
    lateral (select e.id is null or e.disabled_reason is not null or coalesce(e.deleted_at, s.deleted_at) is not null) x(stopped)
    where stopped or (not (e.paused or s.paused or i.paused)
      and h.due_at <= now() + ${horizonMs}::float8 * interval '1 millisecond')`);
}
