import { type NoticeKind, query, sql, type Sql } from '@/lib/db/client';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { Cause } from '@/lib/outbound/causes';
import { withEndpointNames } from './endpoint-names';

const PAGE = 10_000;

/** Notices of one endpoint, kind and cause. */
export interface Item {
  id: string;
  kind: NoticeKind;
  subscriberId: string;
  subscriberName: string;
  endpointId: string;
  /** See `withEndpointNames`. */
  endpointName: string;
  tag: string | null;
  endpointState: 'enabled' | 'disabled' | 'deleted';
  cause: Cause | null;
  count: number;
  oldestEventId: string | null;
  firstAt: Date;
  lastAt: Date;
}

/** Whether the delivery of the notice `n` ran out of retries before, and is in a count that nobody has been told yet. */
const IS_COUNTED = sql`(
  select true from (select * from hookwell.notice where event_id = n.event_id offset 0) earlier
  where earlier.endpoint_id = n.endpoint_id and earlier.kind = 'exhausted' and earlier.alerted_at is not null
    and earlier.created_at >= (
      select first_at from hookwell.alert_item
      where endpoint_id = n.endpoint_id and kind = 'exhausted' and cause = coalesce(earlier.cause, '')
        and digest = audience.digest and told_at is null)
  limit 1) is not null`;

/** Moves a page of notices into the counts that mails are made from, and says whether more may be left. */
export async function countNotices() {
  const [counted] = await query<{ count: number }>(sql`
    with taken as (
      update hookwell.notice set alerted_at = now() where id = any(array(
        select id from hookwell.notice where alerted_at is null order by created_at limit ${PAGE}
        for no key update skip locked))
      returning *
    ),
    -- A delivery that was recovered and failed again is still one delivery.
    news as (
      select distinct on (kind, endpoint_id, event_id, case when kind <> 'exhausted' then id end) * from taken
      order by kind, endpoint_id, event_id, case when kind <> 'exhausted' then id end, id desc
    ),
    added as (
      insert into hookwell.alert_item as i
        (digest, kind, subscriber_id, endpoint_id, cause, count, oldest_event_id, first_at, last_at)
      select digest, kind, subscriber_id, endpoint_id, coalesce(cause, ''), count(*), min(event_id),
        min(created_at), max(created_at)
      from news n, unnest(array[false, true]) audience(digest)
      where case when kind = 'exhausted' then not (digest and subscriber_id = ${SYSTEM_SUBSCRIBER_ID}) and not ${IS_COUNTED}
        else not digest end
      group by 1, 2, 3, 4, 5
      on conflict (endpoint_id, kind, cause, digest) where told_at is null do update set
        count = i.count + excluded.count, oldest_event_id = least(i.oldest_event_id, excluded.oldest_event_id),
        first_at = least(i.first_at, excluded.first_at), last_at = greatest(i.last_at, excluded.last_at)
    )
    select count(*)::int as count from taken`);
  return counted!.count === PAGE;
}

/** The rows of `alert_item` that the statement `source` gives, newest first. */
export async function readItems(source: Sql): Promise<Item[]> {
  const rows = await query<Omit<Item, 'endpointName' | 'tag'>>(sql`
    with item as (${source})
    select i.id, i.kind, s.id as "subscriberId", s.name as "subscriberName", e.id as "endpointId",
      case when e.deleted_at is not null then 'deleted' when e.disabled_reason is not null then 'disabled'
        else 'enabled' end as "endpointState",
      nullif(i.cause, '') as cause, i.count, i.oldest_event_id as "oldestEventId",
      i.first_at as "firstAt", i.last_at as "lastAt"
    from item i
    join hookwell.subscriber s on s.id = i.subscriber_id and s.deleted_at is null
    join hookwell.endpoint e on e.id = i.endpoint_id
    order by i.last_at desc, i.id desc`);
  return withEndpointNames(rows);
}

/** Marks the untold items that fit. The mail that tells of them must be queued in the same transaction. */
export const takeItems = (condition: Sql) =>
  readItems(sql`update hookwell.alert_item set told_at = now() where told_at is null and ${condition} returning *`);

export const exhaustedIn = (items: Item[]) =>
  items.reduce((sum, { kind, count }) => sum + (kind === 'exhausted' ? count : 0), 0);

/** The groups with the most exhausted deliveries come first. */
export function groupItems(items: Item[], key: 'endpointId' | 'subscriberId' | 'cause') {
  const groups = new Map<string | null, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(item[key]);
    if (group) group.push(item);
    else groups.set(item[key], [item]);
  }
  return [...groups.values()].sort((a, b) => exhaustedIn(b) - exhaustedIn(a));
}
