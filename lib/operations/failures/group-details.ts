import { type DisabledReason, Prisma, query, sql } from '@/lib/db/client';
import { timeOfId } from '@/lib/ids';
import { allOf } from '@/lib/operations/deliveries/conditions';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { Cause } from '@/lib/outbound/causes';
import { FAILURE_STATUSES, type FailureCounts, type FailureStatus } from './unresolved';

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

function sampleSql({ endpointId, status, cause }: Source) {
  if (!cause) return sql`null::json`;
  return sql`(
    with attempts as materialized (
      select * from hookwell.attempt where event_id = (
        select max(event_id) from hookwell.delivery d
        where d.endpoint_id = ${endpointId} and d.status = ${status} and d.cause = ${cause} and ${UNRESOLVED})
    )
    select json_build_object('eventId', event_id, 'endpointId', endpoint_id, 'subscriberId', subscriber_id,
      'attemptId', id, 'url', url, 'statusCode', status_code, 'response', response, 'cause', cause, 'detail', detail)
    from attempts where endpoint_id = ${endpointId} and cause is not null order by id desc limit 1)`;
}

/** `failure_count` cannot tell this: its times also cover the deliveries that have been resolved since. */
function oldestEventSql({ filter: { subscriber, endpoint, cause }, ...counts }: Group) {
  const where = allOf(
    endpoint ? sql`d.endpoint_id = ${endpoint}` : subscriber && sql`d.subscriber_id = ${subscriber}`,
    cause && sql`d.cause = ${cause}`,
    UNRESOLVED,
  );
  const oldest = FAILURE_STATUSES.filter((status) => counts[status] > 0).map(
    (status) => sql`(select min(event_id) from hookwell.delivery d where d.status = ${status} and ${where})`,
  );
  return sql`least(${Prisma.join(oldest)})`;
}

type Group = FailureCounts & { source: Source; filter: DeliveryFilter };

/**
 * For each group, in order: the last failed attempt of a recent delivery, and when its oldest event was published.
 * Each gets subqueries of its own. In a join the planner would take a group of 50,000 for an average one, and sort it.
 */
export async function readEvidence(groups: Group[]) {
  if (groups.length === 0) return [];
  const values = groups.map((group) => sql`(${sampleSql(group.source)}, ${oldestEventSql(group)})`);
  const rows = await query<{ sample: Sample | null; oldest: string | null }>(
    sql`select * from (values ${Prisma.join(values)}) evidence (sample, oldest)`,
  );
  return rows.map(({ sample, oldest }) => ({ sample, firstAt: oldest ? timeOfId(oldest) : null }));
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
