import { query, sql, type Sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { slicesOf, SUM_OF_SLICES } from './duration-slices';

// One process at a time does each of these, since they rewrite rows that all share.
// Each takes a page and says whether more may be left: a whole backlog could outlast a statement's deadline at every try.

const PAGE = 20_000;
const ENDPOINTS_A_PAGE = 2000;

const inPageOf = (table: Sql) => sql`ctid = any(array(select ctid from ${table} limit ${PAGE}))`;
const PAGE_WAS_FULL = sql`select count(*) = ${PAGE} as more from taken`;

const saysMore = async (statement: Sql) => (await query<{ more: boolean }>(statement))[0]!.more;

/** Moves what recording has appended into the rows that charts read: by minute and hour, per endpoint and in all. */
export function foldTallies() {
  // Pages call this. It only adds, so it can take its lock within the statement.
  return saysMore(sql`
    with taken as (
      delete from hookwell.attempt_tally
      where (select pg_try_advisory_xact_lock(hashtext('hookwell tallies'))) and ${inPageOf(sql`hookwell.attempt_tally`)}
      returning *
    ),
    merged as (
      select endpoint_id, subscriber_id, starts_at, band, sum(succeeded) as succeeded, sum(failed) as failed,
        sum(duration_ms) as duration_ms, min(fastest_ms) as fastest_ms, max(slowest_ms) as slowest_ms,
        ${SUM_OF_SLICES} as slices
      from taken group by 1, 2, 3, 4
    ),
    folded as (
      insert into hookwell.attempt_summary as s
        (endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms, fastest_ms, slowest_ms, slices)
      select scope.endpoint_id, scope.subscriber_id, span::hookwell.span, date_trunc(span, starts_at, 'UTC'), band,
        sum(succeeded), sum(failed), sum(duration_ms), min(fastest_ms), max(slowest_ms), ${SUM_OF_SLICES}
      from merged m, unnest(array['minute', 'hour']) span,
        lateral (values (m.endpoint_id, m.subscriber_id), ('', '')) scope(endpoint_id, subscriber_id)
      group by 1, 2, 3, 4, 5
      on conflict (endpoint_id, span, starts_at, band) do update set succeeded = s.succeeded + excluded.succeeded,
        failed = s.failed + excluded.failed, duration_ms = s.duration_ms + excluded.duration_ms,
        fastest_ms = least(s.fastest_ms, excluded.fastest_ms), slowest_ms = greatest(s.slowest_ms, excluded.slowest_ms),
        slices = ${slicesOf((place) => sql`coalesce(s.slices[${place}], 0) + excluded.slices[${place}]`)}
    )
    ${PAGE_WAS_FULL}`);
}

/** A count that reaches zero, as under retention, leaves no row. */
export const foldDeliveryTallies = () =>
  oneAtATime('delivery counts', () =>
    saysMore(sql`
    with taken as (delete from hookwell.delivery_tally where ${inPageOf(sql`hookwell.delivery_tally`)} returning *),
    totals as (
      select endpoint_id, period_id, subscriber_id, sum(count) + coalesce((
        select count from hookwell.delivery_count where endpoint_id = t.endpoint_id and period_id = t.period_id), 0) as count
      from taken t group by 1, 2, 3
    ),
    emptied as (
      delete from hookwell.delivery_count c using totals t
      where t.count = 0 and c.endpoint_id = t.endpoint_id and c.period_id = t.period_id
    ),
    folded as (
      insert into hookwell.delivery_count (endpoint_id, period_id, subscriber_id, count)
      select * from totals where count <> 0
      on conflict (endpoint_id, period_id) do update set count = excluded.count
    )
    ${PAGE_WAS_FULL}`),
  );

/** The endpoints whose rows in `failure_count` have to be summed before they mean anything. */
export const UNMERGED_ENDPOINTS = sql`select distinct endpoint_id from hookwell.failure_count where not merged`;

/** Merges each failure group's appended changes into one row, and drops the groups that are empty. */
export const mergeFailureCounts = () =>
  oneAtATime('failure counts', () =>
    saysMore(sql`
    with taken as (
      delete from hookwell.failure_count where endpoint_id in (${UNMERGED_ENDPOINTS} limit ${ENDPOINTS_A_PAGE})
      returning *
    ),
    summed as (
      insert into hookwell.failure_count (subscriber_id, endpoint_id, status, cause, count, last_at, merged)
      select subscriber_id, endpoint_id, status, cause, sum(count), max(last_at), true
      from taken group by 1, 2, 3, 4 having sum(count) <> 0
    )
    select count(distinct endpoint_id) = ${ENDPOINTS_A_PAGE} as more from taken`),
  );
