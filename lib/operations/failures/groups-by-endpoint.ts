import { query, type Sql, sql } from '@/lib/db/client';
import { bulkQuery } from '@/lib/operations/deliveries/bulk-query';
import { allOf } from '@/lib/operations/deliveries/conditions';
import {
  failureCountsSql,
  hiddenUntriedSql,
  whereCause,
  whereGroup,
  whereReleased,
} from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import type { Seek } from '@/lib/operations/paging';
import { byRank, type Group, pageOf, sampleOf } from './group';
import { COUNTS, type FailureStatus, statusesIn, unresolvedSql } from './unresolved';

type Counted = Omit<Group, keyof Details | 'filter'> & { statusOfCause: FailureStatus };
type Details = Pick<Group, 'oldestEventId' | 'sample' | 'endpoint'>;

function countGroups(filter: ReachedFilter, seek: Seek) {
  const sizes = sql`
    select endpoint_id as key, sum(count) as count from ${failureCountsSql(filter)} d where ${whereGroup(filter)} group by 1`;
  const commonest = (column: Sql) => sql`(array_agg(${column} order by cause is null, count desc, last_at desc))[1]`;
  return query<Counted>(sql`
    with chosen as materialized (select array(select key from (${pageOf(sizes, seek)}) page) as keys)
    select endpoint_id as key, ${COUNTS}, max(last_at) as "lastAt",
      ${commonest(sql`cause`)} as cause, ${commonest(sql`status`)} as "statusOfCause"
    from ${unresolvedSql(filter, sql`endpoint_id = any((select keys from chosen)::text[])`)} u
    group by 1 ${byRank(seek)}`);
}

/** The first unresolved delivery along the index of the group `g`'s endpoint. See `fromStrands` for the `= any`. */
const firstAlong = (order: Sql, where: Sql) => sql`(
  select event_id, endpoint_id from hookwell.delivery d
  where d.endpoint_id = any(array[g.key]) and ${where} and d.status <> 'delivered' and d.dismissed_at is null and not d.test
  order by d.endpoint_id ${order}, d.event_id ${order} limit 1)`;

function readDetails(filter: ReachedFilter, groups: Counted[]) {
  const asked = groups.map((group) => ({ ...group, statuses: statusesIn(group) }));
  const newest = firstAlong(
    sql`desc`,
    allOf(sql`d.status = g."statusOfCause" and d.cause = g.cause`, whereReleased(filter)),
  );
  return bulkQuery<Details>(
    sql`
    with hidden as materialized ${hiddenUntriedSql(filter)}
    select case when g.cause is not null then ${sampleOf(newest)} end as sample,
      (select min(event_id) from unnest(g.statuses) s(status),
        lateral ${firstAlong(sql`asc`, allOf(sql`d.status = s.status`, whereCause(filter), whereReleased(filter)))} oldest) as "oldestEventId",
      (select json_build_object('id', e.id, 'url', e.url, 'description', e.description,
          'disabledReason', e.disabled_reason, 'deleted', e.deleted_at is not null,
          'subscriberId', s.id, 'subscriberName', s.name,
          'untried', (select count(*) from hookwell.queue where endpoint_id = e.id and lease is null and not logged)
            - coalesce((select count from hidden where endpoint_id = e.id), 0))
        from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id where e.id = g.key) as endpoint
    from json_to_recordset(${JSON.stringify(asked)})
      as g(key text collate "C", cause text, "statusOfCause" hookwell.delivery_status, statuses hookwell.delivery_status[])`,
    true,
  );
}

export async function groupsByEndpoint(filter: ReachedFilter, seek: Seek): Promise<Group[]> {
  const groups = await countGroups(filter, seek);
  const details = groups.length ? await readDetails(filter, groups) : [];
  return groups.map(({ statusOfCause, ...group }, index) => ({
    ...group,
    ...details[index]!,
    filter: { ...filter, endpoint: group.key, subscriber: details[index]!.endpoint?.subscriberId },
  }));
}
