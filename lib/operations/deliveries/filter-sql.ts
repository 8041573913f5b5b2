import { query, type Sql, sql } from '@/lib/db/client';
import type { Seek } from '@/lib/operations/paging';
import { allOf, beyond, type Condition, direction, inStatusCodeClass, madeBetween, whereEvent } from './conditions';
import { STATUSES } from './filter-params';
import type { ReachedFilter } from './reach-filter';

export interface DeliveryKey {
  eventId: string;
  endpointId: string;
}

export const cursorOf = ({ eventId, endpointId }: DeliveryKey) => `${eventId}.${endpointId}`;

/** The statuses that the filter can match. */
export function statusesOf({ statuses, sending, unresolved, cause, statusCodeClass = 200 }: ReachedFilter) {
  const undelivered = unresolved || sending || cause || statusCodeClass !== 200;
  return STATUSES.filter(
    (status) => (!statuses || statuses.includes(status)) && !(undelivered && status === 'delivered'),
  );
}

/** The part of the filter that also holds for `hookwell.failure_count d`. */
export function whereGroup(filter: ReachedFilter) {
  const { subscriber, endpoint, cause } = filter;
  const statuses = statusesOf(filter);
  return allOf(
    endpoint && sql`d.endpoint_id = ${endpoint}`,
    !endpoint && subscriber && sql`d.subscriber_id = ${subscriber}`,
    !subscriber && sql`d.subscriber_id not in (select id from hookwell.subscriber where deleted_at is not null)`,
    statuses.length < STATUSES.length && sql`d.status = any(${statuses}::hookwell.delivery_status[])`,
    // Spelled out, since the partial indexes are used only when their condition is.
    !statuses.includes('delivered') && sql`d.status <> 'delivered'`,
    cause && sql`d.cause = ${cause}`,
  );
}

const IN_FLIGHT = sql`(d.event_id, d.endpoint_id) in (
  select event_id, endpoint_id from hookwell.queue where lease is not null)`;

/** The whole filter, as a condition on `hookwell.delivery_log d`. */
function whereDelivery(filter: ReachedFilter) {
  const { unresolved, sending, eventTypes, event, search, tag, channel } = filter;
  return allOf(
    whereGroup(filter),
    unresolved && sql`d.dismissed_at is null and not d.test`,
    sending !== undefined && (sending ? IN_FLIGHT : sql`not ${IN_FLIGHT}`),
    eventTypes && sql`d.event_type = any(${eventTypes})`,
    inStatusCodeClass(sql`d.status_code`, filter.statusCodeClass),
    madeBetween(sql`d.event_id`, 'msg', filter),
    (event || search || tag || channel) &&
      sql`d.event_id in (select e.id from hookwell.event e where ${whereEvent(filter)})`,
  );
}

/**
 * A subquery for the matching rows of `hookwell.delivery_log`; with `seek`, for one page of them in key order.
 *
 * The indexes give key order only within one endpoint, or one status other than delivered. So a page is the best of
 * the first rows of each such strand, which costs the same however long the log is.
 */
export function deliveriesSql(filter: ReachedFilter, seek?: Seek, also?: Condition): Sql {
  const statuses = statusesOf(filter);
  // These name few events, and the planner does best by starting from them.
  const byEvent = filter.event || filter.search || filter.tag || filter.sending;
  const byEndpoint = !byEvent && !filter.endpoint && filter.subscriber;
  const byStatus = !byEvent && seek && !statuses.includes('delivered');
  const [eventId, endpointId = ''] = seek?.cursor?.split('.') ?? [];
  const first = seek
    ? sql`order by d.event_id ${direction(seek)}, d.endpoint_id ${direction(seek)} limit ${seek.take}`
    : sql`offset 0`;
  const where = allOf(
    whereDelivery(filter),
    also,
    byEndpoint && sql`d.endpoint_id = endpoints.id`,
    byStatus && sql`d.status = statuses.status`,
    seek &&
      eventId &&
      sql`d.event_id ${beyond(seek)}= ${eventId} and (d.event_id <> ${eventId} or d.endpoint_id ${beyond(seek)} ${endpointId})`,
  );
  const endpoints = byEndpoint
    ? sql`(select id from hookwell.endpoint where subscriber_id = ${byEndpoint}) endpoints,`
    : sql``;
  const strands = byStatus ? sql`unnest(${statuses}::hookwell.delivery_status[]) statuses(status),` : sql``;
  return sql`(
    select d.* from ${endpoints} ${strands} lateral (select * from hookwell.delivery_log d where ${where} ${first}) d
    ${first})`;
}

/** The next keys after `cursor`, oldest first. */
export function readKeys(filter: ReachedFilter, cursor: string | undefined, take: number, also?: Condition) {
  return query<DeliveryKey>(sql`
    select event_id as "eventId", endpoint_id as "endpointId"
    from ${deliveriesSql(filter, { cursor, descending: false, take }, also)} d order by event_id, endpoint_id`);
}
