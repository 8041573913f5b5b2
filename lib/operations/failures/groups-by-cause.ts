import { query, sql } from '@/lib/db/client';
import { deliveriesSql, sliceQuery, statusesOf } from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import type { Seek } from '@/lib/operations/paging';
import type { Cause } from '@/lib/outbound/causes';
import { type Group, pageOf, sampleOf } from './group';
import { COUNTS, type FailureCounts, statusesIn, unresolvedSql } from './unresolved';

type Counted = FailureCounts & { key: Cause | 'skipped'; lastAt: Date };

function narrow(filter: ReachedFilter, key: Counted['key']): ReachedFilter {
  if (key === 'skipped') return { ...filter, statuses: ['skipped'] };
  return { ...filter, cause: key, statuses: statusesOf(filter).filter((status) => status !== 'skipped') };
}

async function withDetails(filter: ReachedFilter, group: Counted): Promise<Group> {
  const cause = group.key === 'skipped' ? null : group.key;
  const present = { ...filter, statuses: statusesIn(group) };
  const first = (descending: boolean) => deliveriesSql(present, { cursor: undefined, descending, take: 1 });
  const [details] = await sliceQuery<Pick<Group, 'oldestEventId' | 'sample'>>(
    filter,
    sql`
    select (select event_id from ${first(false)} d) as "oldestEventId", ${cause ? sampleOf(first(true)) : null} as sample`,
  );
  return { ...group, ...details!, endpoint: null, cause, filter };
}

/** Most skipped deliveries were never tried, so they make one group of their own. */
export async function groupsByCause(filter: ReachedFilter, seek: Seek) {
  const all = sql`
    select case when status = 'skipped' then 'skipped' else cause end collate "C" as key, ${COUNTS}, max(last_at) as "lastAt"
    from ${unresolvedSql(filter, sql`(status = 'skipped' or cause is not null)`)} u group by 1`;
  const groups = await query<Counted>(pageOf(all, seek));
  return Promise.all(groups.map((group) => withDetails(narrow(filter, group.key), group)));
}
