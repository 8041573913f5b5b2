import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { query, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { beyond, direction } from '@/lib/operations/deliveries/conditions';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { statusesOf } from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import { page, pageInput, type Seek } from '@/lib/operations/paging';
import type { Cause } from '@/lib/outbound/causes';
import { readEndpoints, readEvidence, type Source } from './group-details';
import { COUNTS, type FailureCounts, failureFilter, reachFailures, unresolvedSql } from './unresolved';

export const listFailuresInput = pageInput.extend({
  ...failureFilter.shape,
  groupBy: z.enum(['endpoint', 'cause']).default('endpoint'),
});

type GroupBy = z.output<typeof listFailuresInput>['groupBy'];

/** Most skipped deliveries were never tried, so by cause they make one group of their own. */
const KEYS = { endpoint: sql`endpoint_id`, cause: sql`case when status = 'skipped' then 'skipped' else cause end` };

type Row = FailureCounts & { key: string; rank: string; lastAt: Date; source: Source };

function readGroups(filter: ReachedFilter, groupBy: GroupBy, seek: Seek) {
  return query<Row>(sql`
    with parts as (select ${KEYS[groupBy]} as key, * from ${unresolvedSql(filter)} u),
    chosen as (
      select * from (
        select key, lpad(sum(count)::text, 10, '0') || key collate "C" as rank from parts where key is not null group by key
      ) ranked
      where ${seek.cursor ? sql`rank ${beyond(seek)} ${seek.cursor}` : sql`true`}
      order by rank ${direction(seek)} limit ${seek.take}
    )
    select key, rank, ${COUNTS}, max(last_at) as "lastAt",
      (array_agg(json_build_object('endpointId', endpoint_id, 'status', status, 'cause', cause)
        order by cause is null, count desc, last_at desc))[1] as source
    from parts join chosen using (key) group by key, rank order by rank ${direction(seek)}`);
}

function filterOf(filter: ReachedFilter, groupBy: GroupBy, key: string): DeliveryFilter {
  if (groupBy === 'endpoint') return { ...filter, endpoint: key };
  if (key === 'skipped') return { ...filter, statuses: ['skipped'] };
  return { ...filter, cause: key as Cause, statuses: statusesOf(filter).filter((status) => status !== 'skipped') };
}

/**
 * Unresolved deliveries in groups, largest first. A group leaves the list once it is delivered or dismissed.
 * Its `filter` names its deliveries for the log, a recovery, a dismissal or an export.
 */
export async function listFailures(actor: Actor, input: z.input<typeof listFailuresInput> = {}) {
  const { groupBy, ...options } = parse(listFailuresInput, input);
  const filter = await reachFailures(actor, options);
  const groups = await page<Row>(
    options,
    ({ rank }) => rank,
    (seek) => readGroups(filter, groupBy, seek),
  );
  const rows = groups.data.map((row) => ({ ...row, filter: filterOf(filter, groupBy, row.key) }));
  const [evidence, endpoints] = await Promise.all([
    readEvidence(rows),
    readEndpoints(groupBy === 'endpoint' ? rows.map(({ key }) => key) : []),
  ]);
  const data = rows.map(({ rank, source, ...group }, index) => {
    const endpoint = endpoints.get(group.key) ?? null;
    const { sample, firstAt } = evidence[index]!;
    return {
      ...group,
      /** When grouped by endpoint. */
      endpoint,
      /** The commonest one. Null for deliveries that were skipped. */
      cause: group.key === 'skipped' ? null : source.cause,
      firstAt: firstAt ?? group.lastAt,
      sample: group.key === 'skipped' ? null : sample,
      filter: endpoint ? { ...group.filter, subscriber: endpoint.subscriberId } : group.filter,
    };
  });
  return { ...groups, data };
}

export type FailureGroup = Awaited<ReturnType<typeof listFailures>>['data'][number];
