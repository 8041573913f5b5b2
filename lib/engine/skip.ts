import { query, sql, type Sql, transaction } from '@/lib/db/client';
import { dismissOfDeleted } from './dismiss';
import type { DeliveryKey } from './job';
import { scheduleSpan } from './retry';
import type { EndpointSettings } from './settings';
import { END_PAGE, endRows, waitingPage } from './sql/end-rows';
import { lockDeliveries } from './sql/lock-deliveries';
import { wakeJob } from './wake';

const STOPPED_PER_RUN = 20;

/** Skips a page of a disabled or deleted endpoint's waiting deliveries. Says whether more may be left. */
export async function skipWaiting(endpointId: string) {
  const [endpoint] = await query<{ deleted: boolean }>(sql`
    select coalesce(e.deleted_at, s.deleted_at) is not null as deleted
    from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id where e.id = ${endpointId}`);
  // The statement looks at the flag itself, so that it cannot skip for an endpoint that was just enabled.
  const disabled = sql`(select disabled_reason from hookwell.endpoint where id = ${endpointId}) is not null`;
  const reason = endpoint?.deleted === false ? 'disabled' : 'deleted';
  const page = waitingPage(endpointId, reason === 'disabled' ? disabled : sql`true`);
  const more = (await endRows(page, { status: 'skipped', reason })) === END_PAGE;
  if (reason === 'deleted') await dismissOfDeleted(endpointId);
  return more;
}

/** Takes the failures of deleted endpoints off the review, however long ago they were deleted. */
async function dismissDeleted() {
  const deleted = await query<{ id: string }>(sql`
    select id from hookwell.endpoint e
    where deleted_at is not null and (select deleted_at is null from hookwell.subscriber where id = e.subscriber_id)
      and (select sum(count) from hookwell.failure_count where endpoint_id = e.id and status <> 'pending') > 0
    limit ${STOPPED_PER_RUN}`);
  let more = false;
  for (const { id } of deleted) if (await dismissOfDeleted(id)) more = true;
  return more;
}

/** Skips what disabling or deleting left: later pages, and the retries of requests that were under way. */
export async function skipStopped() {
  // Lateral, since the planner might read the whole queue for a join.
  const stopped = await query<{ id: string }>(sql`
    select id from hookwell.endpoint e, lateral (
      select from hookwell.queue where endpoint_id = any(array[e.id]) and lease is null order by endpoint_id limit 1) q
    where disabled_reason is not null or deleted_at is not null limit ${STOPPED_PER_RUN}`);
  let more = stopped.length === STOPPED_PER_RUN;
  for (const { id } of stopped) if (await skipWaiting(id)) more = true;
  return (await dismissDeleted()) || more;
}

/** Skips an event's pending deliveries, or only the one to `endpointId`. A request under way is not recalled. */
export async function skipEvent(eventId: string, reason: 'cancelled' | 'expunged', endpointId?: string) {
  const rows = sql`event_id = ${eventId} and endpoint_id = coalesce(${endpointId ?? null}, endpoint_id)`;
  const count = await transaction(async () => {
    const keys = sql`select event_id as "eventId", endpoint_id as "endpointId" from hookwell.delivery_log where ${rows}`;
    await lockDeliveries(await query<DeliveryKey>(keys));
    const ended = await endRows(rows, { status: 'skipped', reason });
    // Nothing can send the event again, so none of its deliveries needs anyone's attention.
    if (!endpointId) {
      await query(sql`
      update hookwell.delivery set dismissed_at = now(), dismiss_note = ${`The event was ${reason}.`}
      where event_id = ${eventId} and (status in ('failed', 'skipped') and dismissed_at is null) is true`);
    }
    return ended;
  });
  wakeJob('deliveries');
  return count;
}

/** Gives up on the waiting replays for which `condition` holds. */
export function dropReplays(condition: Sql) {
  const rows = sql`ctid = any(array(
    select ctid from hookwell.queue where ${condition} and (former_status = 'delivered' and lease is null) is true
    for update skip locked))`;
  return endRows(rows, { status: 'failed', cause: null });
}

/**
 * An endpoint that is down to one request at a time may never get round to its backlog. Once it has failed for a
 * whole schedule's time, the deliveries that have waited as long fail too. Says whether more may be left.
 */
export async function failHeldBack({ id, schedule, timeoutMs }: EndpointSettings) {
  const spanMs = scheduleSpan(schedule) + (schedule.length + 1) * timeoutMs;
  const start = sql`now() - ${spanMs}::float8 * interval '1 millisecond'`;
  const [failing] = await query<{ cause: string | null }>(sql`
    select last_cause as cause from hookwell.endpoint where id = ${id} and failing_since < ${start}`);
  if (!failing) return false;
  const page = waitingPage(id, sql`due_at <= now() and queued_at < ${start}`);
  return (await endRows(page, { status: 'failed', cause: failing.cause })) === END_PAGE;
}
