import { Prisma, queryAlone, sql } from '@/lib/db/client';
import { KEY_LIFETIME } from '../idempotency';
import { LEASE_END } from '../leases';
import { versionOf } from '../settings';

/** A field that is left out is null, which keeps the statement's input short. */
export interface EventRow {
  id: string;
  subscriber: string;
  version: number;
  type: string;
  uid?: string;
  contentType?: string;
  channels?: string[];
  tags?: string[];
  deliverAt?: Date;
  /** Where its payload stands among the joined ones, from 1. */
  start: number;
  bytes: number;
  key?: string;
  fingerprint?: string;
  count: number;
  /** Its endpoints' ids, joined by commas: handed over, left to be claimed, in an ordered line, and disabled. */
  handed?: string;
  waiting?: string;
  lined?: string;
  skipped?: string;
}

const SKIPPED = sql`,
  skipped as (
    insert into hookwell.delivery (event_id, endpoint_id, subscriber_id, event_type, status, skip_reason)
    select id, unnest(string_to_array(skipped, ',')), subscriber, type, 'skipped', 'disabled' from accepted
  )`;

/**
 * Stores events with their keys and queue rows in one commit, and gives the ids of those stored. An event is left
 * out if its settings were stale, or if its idempotency key or its uid is taken.
 */
export async function storeEvents(rows: EventRow[], payloads: Buffer, lease: number) {
  const [stored] = await queryAlone<{ ids: string | null }>(sql`
    with fresh as (
      select * from json_to_recordset(${JSON.stringify(rows)}) as e(
        id text, subscriber text, version int, type text, uid text, "contentType" text, channels text[], tags text[],
        "deliverAt" timestamptz, start int, bytes int, key text, fingerprint text, count int,
        handed text, waiting text, lined text, skipped text)
      where version = ${versionOf(sql`e.subscriber`)}
        and (uid is null or (select 1 from hookwell.event where uid = e.uid and subscriber_id = e.subscriber) is null)
    ),
    -- Sorted, so that two statements with the same keys cannot deadlock.
    keyed as (
      insert into hookwell.idempotency_key as k (key, fingerprint, event_id, endpoint_count)
      select decode(key, 'hex'), decode(fingerprint, 'hex'), id, count from fresh where key is not null order by 1
      on conflict (key) do update set fingerprint = excluded.fingerprint, event_id = excluded.event_id,
        endpoint_count = excluded.endpoint_count, created_at = now()
      where k.created_at < now() - ${KEY_LIFETIME}
      returning event_id
    ),
    accepted as (select * from fresh where key is null or id in (select event_id from keyed)),
    stored as (
      insert into hookwell.event (id, subscriber_id, uid, event_type, payload, content_type, channels, tags, deliver_at)
      select id, subscriber, uid, type, substring(${payloads}::bytea from start for bytes), "contentType", channels,
        tags, "deliverAt"
      from accepted
    ),
    queued as (
      insert into hookwell.queue
        (event_id, endpoint_id, subscriber_id, event_type, bytes, due_at, queued_at, lane, position, lease, leased_until)
      select id, unnest(string_to_array(handed, ',')), subscriber, type, bytes, now(), now(),
        'live'::hookwell.lane, null::bigint, ${lease}::int, (select ${LEASE_END})
      from accepted
      union all
      select id, unnest(string_to_array(waiting, ',')), subscriber, type, bytes, greatest("deliverAt", now()),
        greatest("deliverAt", now()), 'live', null, null, null
      from accepted
      union all
      select id, unnest(string_to_array(lined, ',')), subscriber, type, bytes, now(), now(),
        'line', nextval('hookwell.line_position'), null, null
      from accepted
    )${rows.some((row) => row.skipped) ? SKIPPED : Prisma.empty}
    select string_agg(id, ',') as ids from accepted`);
  return new Set(stored!.ids?.split(','));
}
