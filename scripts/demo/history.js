// Stores the month of month.js as the engine would have. The product's own code derives the charts, counts and alerts.

import { audit } from '@/lib/audit/audit';
import { db, Prisma, query, sql, transaction } from '@/lib/db/client';
import { rowsOf } from '@/lib/db/rows';
import { endpointSettings } from '@/lib/engine/endpoint-settings';
import { headerLines, signedRequest } from '@/lib/engine/request';
import { tallyAttempts } from '@/lib/engine/sql/tally-attempts';
import { foldDeliveryTallies, foldTallies } from '@/lib/engine/summaries';
import { idFloor, newId } from '@/lib/ids';
import { sendAlerts } from '@/lib/operations/alerts/send-alerts';
import { DAY, HOUR, MINUTE } from '@/lib/operations/retention/periods';
import { imagineMonth } from './month.js';

/** Ids and signatures read the clock, so it is set back while `make` runs. */
function asOf(time, make) {
  const { now } = Date;
  Date.now = () => time;
  try {
    return make();
  } finally {
    Date.now = now;
  }
}

const idAt = (prefix, time) => asOf(time, () => newId(prefix));

const endOf = (attempt) => attempt.at + attempt.ms;

/** Moves the rows of `mail` or `audit_entry` that were made after `time` back to it, with the time in their ids. */
const backdate = (table, prefix, time) =>
  query(sql`
    update hookwell.${Prisma.raw(table)} t
    set id = ${idFloor(prefix, time)} || lpad(place::text, 3, '0') || right(t.id, 16), created_at = ${new Date(time)}
    from (
      select id, row_number() over (order by id) as place from hookwell.${Prisma.raw(table)}
      where id > ${idFloor(prefix, time + 1)}) later
    where t.id = later.id`);

function logRows(events) {
  const rows = { events: [], deliveries: [], attempts: [] };
  for (const { at, type, payload, deliveries } of events) {
    const event = { id: idAt('msg', at), eventType: type, payload: Buffer.from(payload), uid: null, contentType: null };
    rows.events.push({ ...event, subscriber: deliveries[0].endpoint.subscriberId });
    for (const delivery of deliveries) {
      const { endpoint, attempts } = delivery;
      const keys = { event: event.id, endpoint: endpoint.id, subscriber: endpoint.subscriberId };
      rows.deliveries.push({
        ...delivery,
        ...keys,
        type,
        count: attempts.length,
        at: new Date(endOf(attempts.at(-1))),
      });
      for (const attempt of attempts) {
        const { url, headers } = asOf(attempt.at, () => signedRequest(endpoint.settings, event));
        const request = { id: idAt('atmpt', attempt.at), url, headers: headerLines(headers).join('\n') };
        rows.attempts.push({ ...attempt, ...keys, ...request, end: new Date(endOf(attempt)) });
      }
    }
  }
  return rows;
}

async function storeLog({ events, deliveries, attempts }, now) {
  const keys = { event: 'text', endpoint: 'text', subscriber: 'text' };
  const request = { id: 'text', url: 'text', headers: 'text' };
  const answer = { status: 'int', response: 'text', ms: 'int', cause: 'text', end: 'timestamptz', test: 'boolean' };
  await query(sql`
    insert into hookwell.event (id, subscriber_id, event_type, payload)
    select * from ${rowsOf(events, { id: 'text', subscriber: 'text', eventType: 'text', payload: 'bytea' })} e`);
  await query(sql`
    insert into hookwell.delivery
      (event_id, endpoint_id, subscriber_id, event_type, attempt_count, updated_at, status, status_code)
    select *, 'delivered', 200 from ${rowsOf(deliveries, { ...keys, type: 'text', count: 'int', at: 'timestamptz' })} d`);
  // Counts by the minute are kept for a day, so older attempts need only their hour.
  const countedAt = sql`case when "end" > ${new Date(now - DAY)} then "end" else date_trunc('hour', "end", 'UTC') end`;
  await query(sql`
    with result as (select * from ${rowsOf(attempts, { ...keys, ...request, ...answer })} r),
    tallied as (${tallyAttempts(countedAt)})
    insert into hookwell.attempt
      (id, endpoint_id, event_id, subscriber_id, manual, url, request_headers, status_code, response, duration_ms, cause)
    select id, endpoint, event, subscriber, false, url, headers, status, response, ms, cause from result`);
  while (await foldTallies());
  while (await foldDeliveryTallies());
}

/** Writes the outage's notices, and lets the alert job tell of them when it would have: at once, then hourly at most. */
async function storeAlerts(exhausted, attempts) {
  const { endpoint: endpointId, subscriber: subscriberId } = exhausted[0];
  const notice = (kind, eventId, cause, at) => ({
    kind,
    subscriberId,
    endpointId,
    eventId,
    cause,
    createdAt: new Date(at),
  });
  const own = attempts.filter(({ endpoint }) => endpoint === endpointId).sort((a, b) => a.at - b.at);
  const first = own.find(({ cause }) => cause);
  const success = own.find(({ cause, at }) => !cause && at > first.at);
  const notices = [
    ...exhausted.map(({ event, exhaustedBy }) => notice('exhausted', event, exhaustedBy.cause, endOf(exhaustedBy))),
    notice('failing', first.event, first.cause, first.at + 15 * MINUTE),
    notice('recovered', success.event, null, endOf(success)),
  ];
  const firstAlertAt = endOf(exhausted[0].exhaustedBy) + 5000;
  let from = 0;
  for (const to of [firstAlertAt, firstAlertAt + HOUR, endOf(success) + 5000]) {
    const at = new Date(to);
    const data = notices.filter(({ createdAt }) => createdAt > from && createdAt <= at);
    await db().notice.createMany({ data: data.map((each) => ({ ...each, publishedAt: at })) });
    await sendAlerts();
    await backdate('mail', 'mail', to);
    await query(sql`update hookwell.subscriber set alerted_at = ${at} where id = ${subscriberId}`);
    await query(sql`update hookwell.alert_item set told_at = ${at} where told_at > ${at} or told_at is null`);
    from = to;
  }
}

async function storeRecovery(owner, { at, since }, exhausted) {
  const { endpoint, subscriber } = exhausted[0];
  const [id, count] = [idAt('qtask', at), exhausted.length];
  const filter = { subscriber, endpoint, since: new Date(since).toISOString(), until: new Date(at).toISOString() };
  const selection = { kind: 'recover', filter, expected: count };
  const progress = { status: 'finished', queued: count, delivered: count };
  const times = { createdAt: new Date(at), updatedAt: new Date(Math.max(...exhausted.map((each) => each.at))) };
  await db().recovery.create({
    data: { id, subscriberId: subscriber, createdBy: owner.label, ...selection, ...progress, ...times },
  });
  await audit(owner, 'recovery.started', { subscriberId: subscriber, targetId: id, detail: selection });
  await backdate('audit_entry', 'aud', at);
}

/** Gives an install that has no events yet a month of them. `owner` is the member who recovered from the outage. */
export async function addHistory(owner) {
  if (await db().event.findFirst({ select: { id: true } })) return;
  const now = Date.now();
  const endpoints = await db().endpoint.findMany({ include: { subscriber: true } });
  const { start, events, recovery } = imagineMonth(
    endpoints.map((row) => ({ ...row, settings: endpointSettings(row, row.subscriber) })),
    now,
  );
  const rows = logRows(events);
  const exhausted = rows.deliveries.filter(({ exhaustedBy }) => exhaustedBy);
  await transaction(async () => {
    const data = { createdAt: new Date(start) };
    for (const model of ['eventType', 'subscriber', 'endpoint']) await db()[model].updateMany({ data });
    await backdate('audit_entry', 'aud', start);
    await storeLog(rows, now);
    await storeAlerts(exhausted, rows.attempts);
    await storeRecovery(owner, recovery, exhausted);
    // The embedded database has no autovacuum to notice that the tables have filled.
    await query(sql`analyze hookwell.event, hookwell.delivery, hookwell.attempt, hookwell.attempt_summary`);
  });
}
