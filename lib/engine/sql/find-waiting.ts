import { queryAlone, sql } from '@/lib/db/client';
import { DUE_HEADS } from './due-heads';

export interface Waiting {
  endpointId: string;
  subscriberId: string;
  version: number;
  /** Until its first row is due. */
  inMs: number;
}

/** The endpoints that may be sent to, and have work that is due within the horizon. */
export function findWaiting() {
  return queryAlone<Waiting>(sql`
    select e.id as "endpointId", s.id as "subscriberId", s.settings_version + i.settings_version as version,
      greatest(0, extract(epoch from h.due_at - now()) * 1000)::float8 as "inMs"
    from (select endpoint_id, min(due_at) as due_at from ${DUE_HEADS} heads group by 1) h
    cross join lateral (select * from hookwell.endpoint where id = h.endpoint_id limit 1) e
    cross join lateral (select * from hookwell.subscriber where id = e.subscriber_id limit 1) s
    join hookwell.install i on i.id = 1
    where e.disabled_reason is null and e.deleted_at is null and s.deleted_at is null
      and not (e.paused or s.paused or i.paused)`);
}
