import { query, sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { disableForBacklog } from '@/lib/engine/endpoint-state';
import { idFloor } from '@/lib/ids';
import { mailBacklogWarnings, type Warned } from '../alerts/backlog-mail';
import { ago, backlogPeriods, HOUR } from './periods';

// Retention keeps an event while a delivery is pending, and a subscriber can keep one pending by a pause, a throttle,
// a held line or a long schedule. So the age of the backlog is judged, and not the setting: only sending resets it.

const PAGE = 200;

/** Hops along the index, so that a large backlog costs one probe. */
const WITH_BACKLOG = sql`(
  with recursive hop as (
    (select endpoint_id from hookwell.queue where lease is null order by endpoint_id limit 1)
    union all
    select next.* from hop, lateral (
      select endpoint_id from hookwell.queue where lease is null and endpoint_id > hop.endpoint_id
      order by endpoint_id limit 1) next
  )
  select endpoint_id from hop)`;

const ENABLED = sql`e.disabled_reason is null and e.deleted_at is null`;

/** Whether the endpoint `e` has a delivery that is old enough for a warning, and that the publisher does not hold. */
function isBehind(condition = sql`true`) {
  const { warnAfterMs } = backlogPeriods();
  const isOld = sql`endpoint_id = e.id and event_id < ${idFloor('msg', Date.now() - warnAfterMs)}`;
  return sql`(not (e.paused and e.publisher_paused or (select paused from hookwell.install))
    and (select not paused and deleted_at is null from hookwell.subscriber where id = e.subscriber_id)
    and exists (
      select from (
        select event_id from hookwell.queue
        where ${isOld} and lease is null and not logged and queued_at <= now()
        union all
        select event_id from hookwell.delivery where ${isOld} and status = 'pending') pending
      -- A scheduled event has waited only since it came due.
      where (select deliver_at is null or deliver_at < ${ago(warnAfterMs)} from hookwell.event where id = pending.event_id)
        and ${condition}))`;
}

/** One commit sets the deadlines and queues their mails, so no endpoint is disabled unwarned. */
async function warn() {
  const { noticeMs } = backlogPeriods();
  // A recovery of old events gets time to send them.
  const settled = sql`(select queued_at from hookwell.queue where event_id = pending.event_id and endpoint_id = e.id)
    < ${ago(Math.min(HOUR, noticeMs))}`;
  const warned = await query<Warned>(sql`
    update hookwell.endpoint set backlog_deadline = ${ago(-noticeMs)} where id = any(array(
      select id from hookwell.endpoint e
      where id = any(array${WITH_BACKLOG}) and ${ENABLED} and backlog_deadline is null and ${isBehind(settled)}
      order by subscriber_id limit ${PAGE} for no key update skip locked))
    returning id, subscriber_id as "subscriberId", paused, backlog_deadline as deadline`);
  await mailBacklogWarnings(warned);
  return warned.length === PAGE;
}

/** Warns of endpoints whose deliveries are about to outlive retention, and disables those that do not catch up. */
export async function limitBacklogs() {
  await query(sql`
    update hookwell.endpoint set backlog_deadline = null where id = any(array(
      select id from hookwell.endpoint e where backlog_deadline is not null and ${ENABLED} and not ${isBehind()}
      for no key update skip locked))`);
  const more = await oneAtATime('backlogs', warn);
  const late = await query<{ id: string; subscriberId: string }>(sql`
    select id, subscriber_id as "subscriberId" from hookwell.endpoint e
    where backlog_deadline <= now() and ${ENABLED} and ${isBehind()} limit ${PAGE}`);
  for (const endpoint of late) await disableForBacklog(endpoint);
  return more || late.length === PAGE;
}
