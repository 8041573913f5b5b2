import { SYSTEM } from '@/lib/access/actor';
import { db, query, sql } from '@/lib/db/client';
import { fingerprint } from '@/lib/engine/idempotency';
import { SYSTEM_SUBSCRIBER_ID, timeOfId } from '@/lib/ids';
import { log } from '@/lib/log';
import { MAX_BATCH_EVENTS, publishEvents } from '../events/publish';
import { type Facts, OPERATIONAL_NAMES, operationalBody } from './operational-event-types';

type Row = Omit<Facts, 'lastAttempt'> & { key: string; attemptId: string | null; statusCode: number };

const fitsNotice = sql`endpoint_id = n.endpoint_id and (cause is null) = (n.kind = 'recovered')`;

/** Leaves out the operational endpoints' own notices, each of which would bring on the next. */
const factsOf = (ids: string[]) =>
  query<Row>(sql`
    select concat('notice ', n.id, n.created_at) as key, n.kind, n.cause, s.id as "appId", s.uid as "appUid",
      e.id as "endpointId", e.uid as "endpointUid", e.failing_since as "failSince", n.event_id as "msgId",
      (select uid from hookwell.event where id = n.event_id) as "msgEventId",
      a.id as "attemptId", a.status_code as "statusCode"
    from hookwell.notice n
    join hookwell.subscriber s on s.id = n.subscriber_id
    join hookwell.endpoint e on e.id = n.endpoint_id
    left join lateral (
      -- The fence keeps the planner on the event's few attempts.
      (select id, status_code from (select * from hookwell.attempt where event_id = n.event_id offset 0) own
        where ${fitsNotice} order by id desc limit 1)
      union all
      -- A delivery that was held back fails without an attempt of its own.
      (select id, status_code from hookwell.attempt where ${fitsNotice} order by id desc limit 1)
      limit 1) a on true
    where n.id = any(${ids}::bigint[]) and s.id <> ${SYSTEM_SUBSCRIBER_ID} and s.deleted_at is null order by n.id`);

function toPublish({ key, attemptId: id, statusCode, ...facts }: Row) {
  const lastAttempt = id ? { id, responseStatusCode: statusCode, timestamp: timeOfId(id) } : null;
  return {
    subscriber: SYSTEM_SUBSCRIBER_ID,
    input: { eventType: OPERATIONAL_NAMES[facts.kind], payload: operationalBody({ ...facts, lastAttempt }) },
    // It makes it harmless for two workers to take the same notices, or for one to die before it marks them.
    idempotency: { key: fingerprint(key), fingerprint: fingerprint(key) },
  };
}

/** Publishes a page of notices as operational webhooks, if there is an endpoint for them. */
export async function publishNotices() {
  const waiting = await query<{ id: string }>(sql`
    select id from hookwell.notice n where published_at is null order by n.id limit ${MAX_BATCH_EVENTS}`);
  const ids = waiting.map(({ id }) => id);
  if (ids.length === 0) return false;

  if (await db().endpoint.count({ where: { subscriberId: SYSTEM_SUBSCRIBER_ID, deletedAt: null } })) {
    const results = await publishEvents(SYSTEM, (await factsOf(ids)).map(toPublish));
    const err = results.find((result) => result instanceof Error);
    if (err) log().error({ err }, 'An operational webhook was refused');
  }
  // A row that is skipped comes round again. Waiting for it could deadlock with the alerts.
  await query(sql`
    update hookwell.notice set published_at = now() where id = any(array(
      select id from hookwell.notice where id = any(${ids}::bigint[]) for no key update skip locked))`);
  return ids.length === MAX_BATCH_EVENTS;
}
