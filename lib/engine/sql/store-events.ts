import { Prisma, queryAlone, sql } from '@/lib/db/client';
import { rowsOf } from '@/lib/db/rows';
import { KEY_LIFETIME } from '../idempotency';
import { LEASE_END } from '../leases';
import { versionOf } from '../settings';

/** Handed over, left to be claimed, in an ordered line, or to a disabled endpoint. */
export type Route = 'handed' | 'waiting' | 'lined' | 'skipped';

/** Lists are joined by commas, which no id, channel or tag holds. Each route lists its endpoints' ids. */
export interface EventRow extends Record<Route, string | undefined> {
  id: string;
  subscriber: string;
  version: number;
  type: string;
  payload: Uint8Array;
  uid: string | null;
  contentType: string | null;
  channels?: string;
  tags?: string;
  deliverAt: Date | null;
  key?: string;
  fingerprint?: string;
  count: number;
}

const COLUMNS = {
  id: 'text',
  subscriber: 'text',
  version: 'int',
  type: 'text',
  payload: 'bytea',
  uid: 'text',
  contentType: 'text',
  channels: 'text',
  tags: 'text',
  deliverAt: 'timestamptz',
  key: 'text',
  fingerprint: 'text',
  count: 'int',
  handed: 'text',
  waiting: 'text',
  lined: 'text',
  skipped: 'text',
} as const;

const enqueue = (route: Route, columns: string, values: Prisma.Sql) => sql`,
  ${Prisma.raw(route)} as (
    insert into hookwell.queue (event_id, endpoint_id, subscriber_id, event_type, bytes, ${Prisma.raw(columns)})
    select id, unnest(string_to_array(${Prisma.raw(route)}, ',')), subscriber, type, octet_length(payload), ${values}
    from accepted
  )`;

const DUE = sql`greatest("deliverAt", now())`;

/** Only the routes that a batch takes are put in its statement, since planning is much of a small batch's cost. */
const ROUTES: Record<Route, (lease: number) => Prisma.Sql> = {
  handed: (lease) => enqueue('handed', 'lease, leased_until', sql`${lease}::int, (select ${LEASE_END})`),
  waiting: () => enqueue('waiting', 'due_at, queued_at', sql`${DUE}, ${DUE}`),
  lined: () => enqueue('lined', 'lane, position', sql`'line', nextval('hookwell.line_position')`),
  skipped: () => sql`,
    skipped as (
      insert into hookwell.delivery (event_id, endpoint_id, subscriber_id, event_type, status, skip_reason)
      select id, unnest(string_to_array(skipped, ',')), subscriber, type, 'skipped', 'disabled' from accepted
    )`,
};

const UID_IS_FREE = sql`and (select 1 from hookwell.event where uid = e.uid and subscriber_id = e.subscriber) is null`;

/**
 * Stores events with their keys and queue rows in one commit, and gives the ids of those stored. An event is left
 * out if its settings were stale, or if its idempotency key or its uid is taken.
 */
export async function storeEvents(rows: EventRow[], lease: number) {
  const routes = (Object.keys(ROUTES) as Route[]).filter((route) => rows.some((row) => row[route]));
  const [stored] = await queryAlone<{ ids: string | null }>(sql`
    with fresh as (
      select * from ${rowsOf(rows, COLUMNS)} e
      where version = ${versionOf(sql`e.subscriber`)} ${rows.some((row) => row.uid) ? UID_IS_FREE : Prisma.empty}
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
    accepted as not materialized (select * from fresh where key is null or id in (select event_id from keyed)),
    stored as (
      insert into hookwell.event (id, subscriber_id, uid, event_type, payload, content_type, channels, tags, deliver_at)
      select id, subscriber, uid, type, payload, "contentType", string_to_array(channels, ','),
        string_to_array(tags, ','), "deliverAt"
      from accepted
      returning id
    )${routes.reduce((all, route) => sql`${all}${ROUTES[route](lease)}`, Prisma.empty)}
    select string_agg(id, ',') as ids from stored`);
  return new Set(stored!.ids?.split(','));
}
