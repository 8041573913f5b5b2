import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { query, sql } from '@/lib/db/client';

export interface SubscriberHealth {
  endpoints: number;
  /** Enabled endpoints whose latest attempts have all failed. */
  failing: number;
  disabled: number;
  /** Deliveries that are failing, failed or skipped, and not dismissed. */
  unresolved: number;
}

/** The health of a page of subscribers, by id. */
export async function getSubscriberHealth(actor: Actor, ids: string[]) {
  authorize(actor, 'readAll');
  const rows = await query<SubscriberHealth & { id: string }>(sql`
    select s.id, count(e.id)::int as endpoints, count(e.disabled_reason)::int as disabled,
      count(e.failing_since) filter (where e.disabled_reason is null)::int as failing,
      (select coalesce(sum(count), 0) from hookwell.failure_count where subscriber_id = s.id)::int as unresolved
    from hookwell.subscriber s left join hookwell.endpoint e on e.subscriber_id = s.id and e.deleted_at is null
    where s.id = any(${ids}) group by s.id`);
  return new Map<string, SubscriberHealth>(rows.map(({ id, ...health }) => [id, health]));
}
