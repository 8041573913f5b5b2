import { type DisabledReason, Prisma, query, sql } from '@/lib/db/client';
import { timeOfId } from '@/lib/ids';
import { deliveriesSql } from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import type { Cause } from '@/lib/outbound/causes';
import type { FailureStatus } from './unresolved';

/** The part of a group from which its sample is taken. */
export interface Source {
  endpointId: string;
  status: FailureStatus;
  cause: Cause | null;
}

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

const UNRESOLVED = sql`d.status <> 'delivered' and d.dismissed_at is null and not d.test`;

/** For each source, in order, the last failed attempt of its newest delivery. */
export async function readSamples(sources: Source[]) {
  const rows = await query<{ sample: Sample | null }>(sql`
    select (
      select json_build_object('eventId', a.event_id, 'endpointId', a.endpoint_id, 'subscriberId', a.subscriber_id,
        'attemptId', a.id, 'url', a.url, 'statusCode', a.status_code, 'response', a.response, 'cause', a.cause,
        'detail', a.detail)
      from (
        select * from hookwell.attempt where event_id = (
          select event_id from hookwell.delivery d
          where d.endpoint_id = s."endpointId" and d.status = s.status and d.cause = s.cause and ${UNRESOLVED}
          order by event_id desc limit 1)
        offset 0
      ) a where a.endpoint_id = s."endpointId" and a.cause is not null order by a.id desc limit 1
    ) as sample
    from rows from (json_to_recordset(${JSON.stringify(sources)}::json)
      as ("endpointId" text, status hookwell.delivery_status, cause text)) with ordinality s
    order by ordinality`);
  return rows.map(({ sample }) => sample);
}

/**
 * For each group, in order, when its oldest event was published. `failure_count` cannot tell: its times also
 * cover the deliveries that have been resolved since.
 */
export async function readFirstTimes(filters: ReachedFilter[]) {
  if (filters.length === 0) return [];
  const oldest = filters.map((filter) => {
    const first = deliveriesSql(filter, { cursor: undefined, descending: false, take: 1 });
    return sql`(select event_id from ${first} d)`;
  });
  const [row] = await query<{ ids: (string | null)[] }>(sql`select array[${Prisma.join(oldest)}] as ids`);
  return row!.ids.map((id) => (id ? timeOfId(id) : null));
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

export async function readEndpoints(ids: string[]) {
  const rows = await query<GroupEndpoint>(sql`
    select e.id, e.url, e.description, e.disabled_reason as "disabledReason", e.deleted_at is not null as deleted,
      s.id as "subscriberId", s.name as "subscriberName",
      (select count(*) from hookwell.queue q where q.endpoint_id = e.id and lease is null and not logged)::int as untried
    from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id where e.id = any(${ids})`);
  return new Map(rows.map((endpoint) => [endpoint.id, endpoint]));
}
