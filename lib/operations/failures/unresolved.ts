import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { sql } from '@/lib/db/client';
import { whereGroup } from '@/lib/operations/deliveries/filter-sql';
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
export const unresolvedSql = (filter: ReachedFilter) => sql`(
  select subscriber_id, endpoint_id, status, cause, sum(count)::int as count, max(last_at) as last_at
  from hookwell.failure_count d
  where ${whereGroup(filter)} ${filter.subscriber ? sql`and subscriber_id = ${filter.subscriber}` : sql``}
  group by 1, 2, 3, 4 having sum(count) > 0)`;

export type FailureCounts = Record<FailureStatus | 'count' | 'subscribers' | 'endpoints', number>;

/** The columns of FailureCounts, over rows of `unresolvedSql`. */
export const COUNTS = sql`
  coalesce(sum(count), 0)::int as count,
  coalesce(sum(count) filter (where status = 'pending'), 0)::int as pending,
  coalesce(sum(count) filter (where status = 'failed'), 0)::int as failed,
  coalesce(sum(count) filter (where status = 'skipped'), 0)::int as skipped,
  count(distinct subscriber_id)::int as subscribers, count(distinct endpoint_id)::int as endpoints`;
