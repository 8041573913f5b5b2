import { href, param, type SearchParams } from '@/app/_lib/url';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { filterFromParams, filterToParams } from '@/lib/operations/deliveries/filter-params';
import type { FailureStatus } from '@/lib/operations/failures/unresolved';

export const FAILURES = '/admin/failures';

export const STATUS_NAMES: Record<FailureStatus, string> = {
  pending: 'Failing now',
  failed: 'Exhausted',
  skipped: 'Skipped',
};

export type GroupBy = 'endpoint' | 'cause';

/** The address holds a filter under the delivery log's names. `input` is for the failure operations, which check it. */
export function readFailureParams(query: SearchParams) {
  const { statuses, subscriber, endpoint, cause } = filterFromParams(query);
  return {
    filter: { statuses, subscriber, endpoint, cause, unresolved: true } satisfies DeliveryFilter,
    input: { status: statuses as FailureStatus[] | undefined, subscriber, endpoint, cause },
    iterator: param(query.iterator),
  };
}

export const groupHref = ({ unresolved, ...filter }: DeliveryFilter) =>
  href(`${FAILURES}/group`, Object.fromEntries(filterToParams(filter)));
