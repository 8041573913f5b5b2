import { query, sql } from '@/lib/db/client';

// One process at a time, since both statements rewrite rows that all share.
const alone = (name: string) => sql`(select pg_try_advisory_xact_lock(hashtext(${`hookwell ${name}`})))`;

/** Moves what recording has appended into the rows that charts read: by minute and hour, per endpoint and in all. */
export async function foldTallies() {
  await query(sql`
    with taken as (delete from hookwell.attempt_tally where ${alone('tallies')} returning *),
    merged as (
      select endpoint_id, subscriber_id, starts_at, band, sum(succeeded) as succeeded, sum(failed) as failed,
        sum(duration_ms) as duration_ms
      from taken group by 1, 2, 3, 4
    )
    insert into hookwell.attempt_summary as s
      (endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms)
    select scope.endpoint_id, scope.subscriber_id, span::hookwell.span, date_trunc(span, starts_at, 'UTC'), band,
      sum(succeeded), sum(failed), sum(duration_ms)
    from merged m, unnest(array['minute', 'hour']) span,
      lateral (values (m.endpoint_id, m.subscriber_id), ('', '')) scope(endpoint_id, subscriber_id)
    group by 1, 2, 3, 4, 5
    on conflict (endpoint_id, span, starts_at, band) do update set succeeded = s.succeeded + excluded.succeeded,
      failed = s.failed + excluded.failed, duration_ms = s.duration_ms + excluded.duration_ms`);
}

/** Merges each failure group's appended changes into one row, and drops the groups that are empty. */
export async function mergeFailureCounts() {
  await query(sql`
    with taken as (
      delete from hookwell.failure_count where ${alone('failure counts')} and id = any(array(
        select unnest(array_agg(id)) from hookwell.failure_count group by endpoint_id, status, cause having count(*) > 1))
      returning *
    )
    insert into hookwell.failure_count (subscriber_id, endpoint_id, status, cause, count, first_at, last_at)
    select subscriber_id, endpoint_id, status, cause, sum(count), min(first_at), max(last_at)
    from taken group by 1, 2, 3, 4 having sum(count) <> 0`);
}
