import { Prisma, query, type Sql, sql } from '@/lib/db/client';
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

function whereOwner({ subscriber, endpoint }: ReachedFilter) {
  if (endpoint) return sql`d.endpoint_id = ${endpoint}`;
  if (subscriber) return sql`d.subscriber_id = ${subscriber}`;
  return sql`d.subscriber_id not in (select id from hookwell.subscriber where deleted_at is not null)`;
}

function whereState(filter: ReachedFilter) {
  const { cause } = filter;
  const statuses = statusesOf(filter);
  return allOf(
    statuses.length < STATUSES.length && sql`d.status = any(${statuses}::hookwell.delivery_status[])`,
    // Spelled out, since the partial indexes are used only when their condition is.
    !statuses.includes('delivered') && sql`d.status <> 'delivered'`,
    cause && sql`d.cause = ${cause}`,
  );
}

/** The part of the filter that also holds for `hookwell.failure_count d`. */
export const whereGroup = (filter: ReachedFilter) => allOf(whereOwner(filter), whereState(filter));

const IN_FLIGHT = sql`(d.event_id, d.endpoint_id) in (
  select event_id, endpoint_id from hookwell.queue where lease is not null)`;

/** What the filter asks of the delivery itself, as a condition on `hookwell.delivery_log d`. */
function whereDelivery(filter: ReachedFilter) {
  const { unresolved, sending, eventTypes } = filter;
  return allOf(
    whereState(filter),
    unresolved && sql`d.dismissed_at is null and not d.test`,
    sending !== undefined && (sending ? IN_FLIGHT : sql`not ${IN_FLIGHT}`),
    eventTypes && sql`d.event_type = any(${eventTypes})`,
    inStatusCodeClass(sql`d.status_code`, filter.statusCodeClass),
    madeBetween(sql`d.event_id`, 'msg', filter),
  );
}

function past({ cursor, ...seek }: Seek) {
  if (!cursor) return undefined;
  const [eventId, endpointId = ''] = cursor.split('.');
  return sql`d.event_id ${beyond(seek)}= ${eventId}
    and (d.event_id <> ${eventId} or d.endpoint_id ${beyond(seek)} ${endpointId})`;
}

/**
 * A subquery for the matching rows of `hookwell.delivery_log`; with `seek`, for one page of them in key order.
 *
 * The indexes give key order only within one endpoint, or one status other than delivered. So a page is the best of
 * the first rows of each such strand, which costs the same however long the log is. A filter on the event's own
 * fields starts from the events instead.
 */
export function deliveriesSql(filter: ReachedFilter, seek?: Seek, also?: Condition): Sql {
  const { subscriber, endpoint } = filter;
  const statuses = statusesOf(filter);
  const byEvent = filter.event || filter.search || filter.tag || filter.channel;
  const byEndpoint = !byEvent && subscriber;
  const byStatus = !byEvent && seek && !statuses.includes('delivered');
  const where = allOf(
    // Unlike `=`, `= any` keeps the endpoint in the sort order, so that only the endpoint's own index can give it.
    byEndpoint ? sql`d.endpoint_id = any(array[endpoints.id])` : whereOwner(filter),
    byStatus && sql`d.status = statuses.status`,
    whereDelivery(filter),
    seek && past(seek),
    also,
  );
  const first = (...columns: Sql[]) => {
    if (!seek) return sql``;
    return sql`order by ${Prisma.join(columns.map((column) => sql`${column} ${direction(seek)}`))} limit ${seek.take}`;
  };
  const inKeyOrder = first(sql`d.event_id`, sql`d.endpoint_id`);
  if (byEvent) {
    const from = seek?.cursor && sql`e.id ${beyond(seek)}= ${seek.cursor.split('.')[0]}`;
    // `offset 0` keeps the planner from turning the lookup of each event's deliveries into a scan of the log.
    const own = sql`(select * from hookwell.delivery_log d where d.event_id = e.id and ${where} offset 0)`;
    return sql`(
      select d.* from (
        select e.id from hookwell.event e
        where ${allOf(whereEvent(filter), madeBetween(sql`e.id`, 'msg', filter), from)} and exists ${own}
        ${first(sql`e.id`)}
      ) e, lateral ${own} d ${inKeyOrder})`;
  }
  const endpoints = allOf(sql`subscriber_id = ${subscriber}`, endpoint && sql`id = ${endpoint}`);
  return sql`(
    select d.* from
      ${byEndpoint ? sql`(select id from hookwell.endpoint where ${endpoints}) endpoints,` : sql``}
      ${byStatus ? sql`unnest(${statuses}::hookwell.delivery_status[]) statuses(status),` : sql``}
      lateral (
        select * from hookwell.delivery_log d where ${where}
        ${byEndpoint ? first(sql`d.endpoint_id`, sql`d.event_id`) : inKeyOrder}
      ) d
    ${inKeyOrder})`;
}

/** The next keys after `cursor`, oldest first. */
export function readKeys(filter: ReachedFilter, cursor: string | undefined, take: number, also?: Condition) {
  return query<DeliveryKey>(sql`
    select event_id as "eventId", endpoint_id as "endpointId"
    from ${deliveriesSql(filter, { cursor, descending: false, take }, also)} d order by event_id, endpoint_id`);
}
