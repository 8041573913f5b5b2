import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type Sql, sql } from '@/lib/db/client';
import { UNMERGED_ENDPOINTS } from '@/lib/engine/summaries';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { allOf, type Condition } from '@/lib/operations/deliveries/conditions';
import { failureCountsSql, whereGroup } from '@/lib/operations/deliveries/filter-sql';
import { type ReachedFilter, reachFilter } from '@/lib/operations/deliveries/reach-filter';
import { reference } from '@/lib/operations/fields';
import { CAUSES } from '@/lib/outbound/causes';

/** Failing now, exhausted, and never to be sent unless recovered. */
export const FAILURE_STATUSES = ['pending', 'failed', 'skipped'] as const;

export type FailureStatus = (typeof FAILURE_STATUSES)[number];

/** The part of a DeliveryFilter that `failure_count` can answer. */
export const failureFilter = z.object({
  status: z.array(z.enum(FAILURE_STATUSES)).max(20).nullish(),
  subscriber: reference.nullish(),
  endpoint: reference.nullish(),
  cause: z.enum(CAUSES).nullish(),
});

export const reachFailures = (actor: Actor, { status, subscriber, endpoint, cause }: z.output<typeof failureFilter>) =>
  reachFilter(actor, 'read', { statuses: status, subscriber, endpoint, cause, unresolved: true });

/** A subquery with a row for each endpoint, status and cause that has unresolved deliveries. */
export function unresolvedSql(filter: ReachedFilter, also?: Condition) {
  const rows = sql`${failureCountsSql(filter)} d where ${allOf(whereGroup(filter), also)}`;
  const needsSum = filter.releasedOnly ? sql`true` : sql`endpoint_id in (${UNMERGED_ENDPOINTS})`;
  return sql`(
    select subscriber_id, endpoint_id, status, cause, count, last_at
    from ${rows} and not ${needsSum}
    union all
    select subscriber_id, endpoint_id, status, cause, sum(count)::int, max(last_at)
    from ${rows} and ${needsSum} group by 1, 2, 3, 4 having sum(count) > 0)`;
}

/** `operational` counts those of the endpoints that take operational webhooks, and so belong to no subscriber. */
export type FailureCounts = Record<FailureStatus | 'count' | 'subscribers' | 'endpoints' | 'operational', number>;

export const statusesIn = (counts: FailureCounts) => FAILURE_STATUSES.filter((status) => counts[status] > 0);

/** Ids that begin alike sort slowly, and their 64-bit hashes count the same. */
export const distinct = (id: Sql) => sql`count(distinct hashtextextended(${id}, 0))::int`;

/** The columns of FailureCounts, over rows of `unresolvedSql`. */
export const COUNTS = sql`
  coalesce(sum(count), 0)::int as count,
  coalesce(sum(count) filter (where status = 'pending'), 0)::int as pending,
  coalesce(sum(count) filter (where status = 'failed'), 0)::int as failed,
  coalesce(sum(count) filter (where status = 'skipped'), 0)::int as skipped,
  ${distinct(sql`nullif(subscriber_id, ${SYSTEM_SUBSCRIBER_ID})`)} as subscribers, ${distinct(sql`endpoint_id`)} as endpoints,
  ${distinct(sql`case when subscriber_id = ${SYSTEM_SUBSCRIBER_ID} then endpoint_id end`)} as operational`;
