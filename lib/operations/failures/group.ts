import { type DisabledReason, type Sql, sql } from '@/lib/db/client';
import { beyond, direction } from '@/lib/operations/deliveries/conditions';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { Seek } from '@/lib/operations/paging';
import type { Cause } from '@/lib/outbound/causes';
import type { FailureCounts } from './unresolved';

export interface Sample {
  eventId: string;
  endpointId: string;
  subscriberId: string;
  attemptId: string;
  url: string;
  statusCode: number;
  response: string | null;
  cause: Cause;
  detail: string | null;
}

export interface GroupEndpoint {
  id: string;
  url: string;
  description: string;
  disabledReason: DisabledReason | null;
  deleted: boolean;
  subscriberId: string;
  subscriberName: string;
  /** Deliveries that wait for their first attempt. A failing endpoint gets few requests at a time, so they pile up. */
  untried: number;
}

export interface Group extends FailureCounts {
  key: string;
  /** When grouped by endpoint. */
  endpoint: GroupEndpoint | null;
  /** The commonest one. Null for deliveries that were skipped. */
  cause: Cause | null;
  /** `failure_count` cannot tell this: its times also cover the deliveries that have been resolved since. */
  oldestEventId: string | null;
  lastAt: Date;
  /** The last failed attempt of a recent delivery. */
  sample: Sample | null;
  filter: DeliveryFilter;
}

export const rankOf = ({ count, key }: Group) => `${count}.${key}`;

export const byRank = (seek: Seek) => sql`order by count ${direction(seek)}, key ${direction(seek)}`;

/** One page of `groups`, a query with the columns `count` and `key`. */
export function pageOf(groups: Sql, seek: Seek) {
  const [count, key = ''] = seek.cursor?.split('.') ?? [];
  const past = seek.cursor ? sql`(count, key) ${beyond(seek)} (${Number(count)}::float8, ${key})` : sql`true`;
  return sql`select * from (${groups}) groups where count > 0 and ${past} ${byRank(seek)} limit ${seek.take}`;
}

/** The Sample of the delivery that the subquery `delivery` gives. */
export const sampleOf = (delivery: Sql) => sql`(
  select json_build_object('eventId', a.event_id, 'endpointId', a.endpoint_id, 'subscriberId', a.subscriber_id,
    'attemptId', a.id, 'url', a.url, 'statusCode', a.status_code, 'response', a.response, 'cause', a.cause,
    'detail', a.detail)
  from ${delivery} d, lateral (select * from hookwell.attempt where event_id = d.event_id offset 0) a
  where a.endpoint_id = d.endpoint_id and a.cause is not null order by a.id desc limit 1)`;
