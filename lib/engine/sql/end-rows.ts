import { query, type SkipReason, sql, type Sql } from '@/lib/db/client';
import { countOutcomes, type RecoveryOutcome } from './count-outcomes';

export const END_PAGE = 2000;

type Ending = { status: 'skipped'; reason: SkipReason } | { status: 'failed'; cause: string | null };

/** Ends, without an attempt, the queue rows for which `condition` holds, and gives their number. A replay's delivery stays delivered. */
export async function endRows(condition: Sql, ending: Ending) {
  const [reason, cause] = ending.status === 'skipped' ? [ending.reason, null] : [null, ending.cause];
  const outcome: RecoveryOutcome = reason ?? 'overdue';
  const [result] = await query<{ count: number }>(sql`
    with ended as (delete from hookwell.queue where ${condition} returning *),
    undelivered as (select * from ended where former_status is distinct from 'delivered'),
    saved as (
      insert into hookwell.delivery as d (event_id, endpoint_id, subscriber_id, event_type, status, skip_reason, cause)
      select event_id, endpoint_id, subscriber_id, event_type, ${ending.status}::hookwell.delivery_status,
        ${reason}::hookwell.skip_reason, ${cause}::text
      from undelivered order by 1, 2
      on conflict (event_id, endpoint_id) do update set status = excluded.status, skip_reason = excluded.skip_reason,
        cause = coalesce(d.cause, excluded.cause), dismissed_at = null, dismiss_note = null, updated_at = now()
    ),
    -- The first release marked a delivery as pending while it was replayed.
    restored as (
      update hookwell.delivery set status = 'delivered', cause = null where ctid = any(array(
        select d.ctid from ended e, lateral (
          select ctid from hookwell.delivery
          where event_id = e.event_id and endpoint_id = e.endpoint_id and (status = 'pending') is true limit 1) d
        where e.former_status = 'delivered'))
    ),
    counted as (${countOutcomes(sql`select recovery_id, endpoint_id, ${outcome}::text, '', 0 from ended`)}),
    noticed as (
      insert into hookwell.notice (kind, subscriber_id, endpoint_id, event_id, cause)
      select 'exhausted', subscriber_id, endpoint_id, event_id, ${cause}::text from undelivered
      where ${ending.status === 'failed'}
    )
    select count(*)::int as count from ended`);
  return result!.count;
}

/** A page of the endpoint's rows that are not being sent. */
export const waitingPage = (endpointId: string, condition: Sql) => sql`
  ctid = any(array(
    select ctid from hookwell.queue where endpoint_id = ${endpointId} and lease is null and ${condition}
    order by lane, due_at limit ${END_PAGE} for update skip locked))`;
