import type { Actor } from '@/lib/access/actor';
import { sql } from '@/lib/db/client';
import { bulkQuery } from './bulk-query';
import type { DeliveryFilter, DeliveryFilterInput } from './filter';
import type { Status } from './filter-params';
import { deliveriesSql, failureCountsSql, hiddenUntriedSql, whereGroup } from './filter-sql';
import { type ReachedFilter, reachFilter } from './reach-filter';

export type StatusCounts = Record<Status | 'total', number>;

export function sumByStatus(rows: { status: Status; count: number }[]) {
  const counts: StatusCounts = { total: 0, pending: 0, delivered: 0, failed: 0, skipped: 0 };
  for (const { status, count } of rows) {
    counts[status] += count;
    counts.total += count;
  }
  return counts;
}

const COUNTED_FIELDS = ['subscriber', 'endpoint', 'statuses', 'unresolved', 'cause', 'releasedOnly'];

/** Whether the filter's count is known without reading the log. */
export const isCounted = (filter: DeliveryFilter) =>
  filter.unresolved && Object.keys(filter).every((field) => COUNTED_FIELDS.includes(field));

/** `failure_count` knows the unresolved deliveries that were tried or skipped. The rest are in the queue. */
function fromFailureCounts(filter: ReachedFilter) {
  const endpoints = sql`(select id from hookwell.endpoint where subscriber_id = ${filter.subscriber})`;
  const own = filter.subscriber ? sql`endpoint_id = any(array${endpoints})` : sql`true`;
  return sql`
    select status, sum(count)::int as count from (
      select subscriber_id, endpoint_id, status, cause, count from ${failureCountsSql(filter)} counts
      where ${filter.subscriber ? sql`subscriber_id = ${filter.subscriber}` : sql`true`}
      union all
      select p.subscriber_id, p.id, 'pending', null, q.count from (
        select endpoint_id, count(*) from hookwell.queue where lease is null and not logged and ${own} group by 1
        union all
        select endpoint_id, count(*) from hookwell.queue where lease is not null and not logged and ${own} group by 1
        union all
        select endpoint_id, -count from ${hiddenUntriedSql(filter)} hidden
      ) q join hookwell.endpoint p on p.id = q.endpoint_id
    ) d where ${whereGroup(filter)} group by status`;
}

export async function countReached(filter: ReachedFilter) {
  const statement = isCounted(filter)
    ? fromFailureCounts(filter)
    : sql`select status, count(*)::int as count from ${deliveriesSql(filter)} d group by status`;
  return sumByStatus(await bulkQuery(statement));
}

/** Exact counts by status. */
export async function countDeliveries(actor: Actor, input: DeliveryFilterInput) {
  return countReached(await reachFilter(actor, 'read', input));
}
