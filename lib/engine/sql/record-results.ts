import { Prisma, queryByIndex, sql } from '@/lib/db/client';
import { rowsOf } from '@/lib/db/rows';
import { countOutcomes } from './count-outcomes';
import { TALLY_ATTEMPTS } from './tally-attempts';

export type Outcome = 'delivered' | 'retry' | 'exhausted' | 'failed by hand';

/** An attempt and what should follow from it. A field that is left out is null. */
export interface ResultRow {
  id: string;
  event: string;
  endpoint: string;
  subscriber: string;
  type: string;
  url: string;
  headers: string;
  status: number;
  response: string;
  ms: number;
  cause?: string;
  detail?: string;
  test?: boolean;
  replay?: boolean;
  /** Null for a manual attempt. */
  lease?: number;
  recovery?: string;
  outcome: Outcome;
  /** Milliseconds until the retry. */
  wait?: number;
}

/** What a batch says of one endpoint. */
export interface HealthRow {
  endpoint: string;
  /** The event of its latest success. */
  delivered?: string;
  /** The first failure after that success, and the latest one's cause. */
  failedAt?: Date;
  cause?: string;
}

const RESULT_COLUMNS = {
  id: 'text',
  event: 'text',
  endpoint: 'text',
  subscriber: 'text',
  type: 'text',
  url: 'text',
  headers: 'text',
  status: 'int',
  response: 'text',
  ms: 'int',
  cause: 'text',
  detail: 'text',
  test: 'boolean',
  replay: 'boolean',
  lease: 'int',
  recovery: 'text',
  outcome: 'text',
  wait: 'float8',
} as const;

const HEALTH_COLUMNS = { endpoint: 'text', delivered: 'text', failedAt: 'timestamptz', cause: 'text' } as const;

export interface Recorded {
  exhausted: number;
  catchUp: boolean;
  /** The endpoints whose failures have now been unbroken for `disableAfterMs`. */
  hopeless: string[];
}

// Each result must look its row up by key, even when the last vacuum found the queue empty. With `=`, the planner could
// walk the whole primary key for a join instead. `coalesce` likewise hides the index of leased rows.
const isRow = (outcomes: Outcome[]) =>
  sql`r.outcome = any(${outcomes}) and q.event_id = any(array[r.event]) and q.endpoint_id = r.endpoint`;
const HOLDS_LEASE = sql`coalesce(q.lease = r.lease, false)`;

// It reads `progress` first, which locks the recoveries, so two batches cannot deadlock on their counts.
const COUNT_OUTCOMES = sql`
  counted as (${countOutcomes(sql`
    select recovery_id, endpoint, case when cause is null then 'delivered' else 'failed' end, coalesce(cause, ''),
      case when cause is null then 0 else status end
    from tried where recovery_id = any(array(select recovery_id from progress))`)}),`;

export async function recordResults(results: ResultRow[], health: HealthRow[], disableAfterMs: number) {
  // A resend by hand can deliver what a recovery has queued.
  const touchesRecovery = results.some(({ recovery, lease }) => recovery || lease === undefined);
  const [recorded] = await queryByIndex<Recorded>(sql`
    with result as (select * from ${rowsOf(results, RESULT_COLUMNS)} r),
    logged as (
      insert into hookwell.attempt (id, endpoint_id, event_id, subscriber_id, manual, url, request_headers,
        status_code, response, duration_ms, cause, detail)
      select id, endpoint, event, subscriber, lease is null, url, headers, status, response, ms, cause, detail from result
    ),

    -- A success always ends the delivery. A failure changes its schedule only if it still holds the lease.
    ended as (
      delete from hookwell.queue q using result r
      where ${isRow(['delivered', 'exhausted'])} and (r.outcome = 'delivered' or ${HOLDS_LEASE})
      returning r.id, r.event, r.endpoint, r.subscriber, r.cause, r.status, r.replay, q.recovery_id
    ),
    exhausted as (select * from ended where cause is not null and replay is null),
    retried as (
      update hookwell.queue q set
        due_at = greatest(q.resume_at, now() + r.wait * interval '1 millisecond'),
        step = q.step + (q.resume_at is null)::int,
        lane = case when q.lane = 'recovery' then 'live' else q.lane end,
        logged = true, lease = null, leased_until = null, resume_at = null, recovery_id = null
      from result r where ${isRow(['retry'])} and ${HOLDS_LEASE}
      returning r.id, r.recovery, r.endpoint, r.cause, r.status
    ),
    untouched as (
      update hookwell.queue q set logged = true from result r
      where ${isRow(['retry', 'exhausted', 'failed by hand'])} and not ${HOLDS_LEASE} and not q.logged
      returning r.id
    ),
    -- What was once delivered stays delivered, with the answer that it got then.
    saved as (
      insert into hookwell.delivery as d
        (event_id, endpoint_id, subscriber_id, event_type, status, attempt_count, cause, status_code, test)
      select event, endpoint, subscriber, type,
        case when cause is null or replay then 'delivered'
          when id in (select id from retried union all select id from untouched) then 'pending'
          else 'failed' end::hookwell.delivery_status,
        1, case when replay is null then cause end, case when replay is null or cause is null then status end, test is true
      from result
      on conflict (event_id, endpoint_id) do update set
        (status, skip_reason, dismissed_at, dismiss_note) = (
          select case when ends then excluded.status else d.status end,
            case when not moves then d.skip_reason end,
            case when not moves then d.dismissed_at end,
            case when not moves then d.dismiss_note end
          from (select excluded.status = 'delivered'
            or (d.event_id || d.endpoint_id) in (select event || endpoint from exhausted) as ends) e,
          lateral (select ends or excluded.status = 'pending' as moves) m),
        attempt_count = d.attempt_count + 1,
        cause = case when d.status <> 'delivered' then excluded.cause end,
        status_code = coalesce(case when d.status <> 'delivered' then excluded.status_code end, d.status_code),
        failing_since = case when d.status <> 'delivered'
          and (d.event_id || d.endpoint_id) not in (select event || endpoint from result where recovery is not null)
          then coalesce(d.failing_since, d.updated_at) end,
        updated_at = now()
    ),
    tallied as (${TALLY_ATTEMPTS}),

    tried as (
      select recovery_id, endpoint, cause, status from ended where recovery_id is not null
      union all
      select recovery, endpoint, cause, status from retried where recovery is not null
    ),
    progress as (
      select p.* from (
        select recovery_id, count(*) - count(cause) as delivered, count(cause) as failed
        from tried group by 1 order by 1) p,
      lateral (select from hookwell.recovery where id = p.recovery_id for no key update) locked
    ),
    progressed as (
      update hookwell.recovery r set delivered = r.delivered + p.delivered, failed = r.failed + p.failed, updated_at = now()
      from progress p where r.id = p.recovery_id
    ),
    ${touchesRecovery ? COUNT_OUTCOMES : Prisma.empty}

    -- A healthy endpoint's row is neither locked nor written.
    health as (
      select h.*, e.subscriber_id,
        h.delivered is not null and e.enabled and e.warned_at is not null as recovered,
        coalesce(h.delivered is not null and e.enabled and e.failing_since < now() - interval '5 minutes'
          and (e.caught_up_at is null or e.caught_up_at < now() - interval '1 hour'), false) as catch_up,
        case when h.delivered is null then coalesce(e.failing_since, h."failedAt") else h."failedAt" end as failing_since
      from ${rowsOf(health, HEALTH_COLUMNS)} h,
      lateral (
        select subscriber_id, failing_since, warned_at, caught_up_at, disabled_reason is null as enabled
        from hookwell.endpoint
        where id = h.endpoint and (h.cause is not null or failing_since is not null or warned_at is not null)
        for no key update) e
    ),
    judged as (
      update hookwell.endpoint e set
        failing_since = h.failing_since,
        last_cause = h.cause,
        warned_at = case when not h.recovered then e.warned_at end,
        caught_up_at = case when h.catch_up then now() else e.caught_up_at end,
        catch_up_due = e.catch_up_due or h.catch_up
      from health h where e.id = h.endpoint
      returning e.id, e.failing_since, e.disabled_reason
    ),
    noticed as (
      insert into hookwell.notice (kind, subscriber_id, endpoint_id, event_id, cause)
      select 'exhausted'::hookwell.notice_kind, subscriber, endpoint, event, cause from exhausted
      union all
      select 'recovered', subscriber_id, endpoint, delivered, null from health where recovered
    )
    select (select count(*)::int from exhausted) as exhausted,
      exists (select from health where catch_up) as "catchUp",
      array(select id from judged where disabled_reason is null
        and failing_since <= now() - ${disableAfterMs}::float8 * interval '1 millisecond') as hopeless`);
  return recorded!;
}

/** The ids of those results whose attempts are in the log. */
export async function loggedAmong(results: ResultRow[]) {
  const logged = await queryByIndex<{ id: string }>(sql`
    select r.id from ${rowsOf(results, { id: 'text', endpoint: 'text' })} r,
      lateral (select from hookwell.attempt where endpoint_id = r.endpoint and id = r.id limit 1) a`);
  return new Set(logged.map(({ id }) => id));
}
