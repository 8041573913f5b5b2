import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { parse } from '@/lib/errors';
import { timeOfId } from '@/lib/ids';
import { plainFilter, type ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import { page, pageInput } from '@/lib/operations/paging';
import { rankOf } from './group';
import { groupsByCause } from './groups-by-cause';
import { groupsByEndpoint } from './groups-by-endpoint';
import { failureFilter, reachFailures } from './unresolved';

export const listFailuresInput = pageInput.extend({
  ...failureFilter.shape,
  groupBy: z.enum(['endpoint', 'cause']).default('endpoint'),
});

/**
 * Unresolved deliveries in groups, largest first. A group leaves the list once it is delivered or dismissed.
 * Its `filter` names its deliveries for the log, a recovery, a dismissal or an export.
 */
export async function listFailures(actor: Actor, input: z.input<typeof listFailuresInput> = {}) {
  const { groupBy, ...options } = parse(listFailuresInput, input);
  const filter = await reachFailures(actor, options);
  const read = groupBy === 'endpoint' ? groupsByEndpoint : groupsByCause;
  const groups = await page(options, rankOf, (seek) => read(filter, seek));
  const data = groups.data.map(({ oldestEventId, ...group }) => ({
    ...group,
    filter: plainFilter(group.filter as ReachedFilter),
    firstAt: oldestEventId ? timeOfId(oldestEventId) : group.lastAt,
  }));
  return { ...groups, data };
}

export type FailureGroup = Awaited<ReturnType<typeof listFailures>>['data'][number];
