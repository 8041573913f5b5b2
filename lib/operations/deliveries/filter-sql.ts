import { Prisma, type Sql, sql } from '@/lib/db/client';
import type { Seek } from '@/lib/operations/paging';
import { bulkQuery } from './bulk-query';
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

const statusList = (filter: ReachedFilter) => sql`${statusesOf(filter)}::hookwell.delivery_status[]`;

const whereStatus = (filter: ReachedFilter) =>
  statusesOf(filter).length < STATUSES.length && sql`d.status = any(${statusList(filter)})`;

const whereCause = ({ cause }: ReachedFilter) => cause && sql`d.cause = ${cause}`;

/** The part of the filter that also holds for `hookwell.failure_count d`. */
export const whereGroup = (filter: ReachedFilter) => allOf(whereOwner(filter), whereStatus(filter), whereCause(filter));

const IN_FLIGHT = sql`(d.event_id, d.endpoint_id) in (
  select event_id, endpoint_id from hookwell.queue where lease is not null)`;

/** What the filter asks of a delivery besides its owner, its status and its event's fields. */
function whereRest(filter: ReachedFilter) {
  const { unresolved, sending, eventTypes } = filter;
  return allOf(
    whereCause(filter),
    unresolved && sql`d.dismissed_at is null and not d.test`,
    sending !== undefined && (sending ? IN_FLIGHT : sql`not ${IN_FLIGHT}`),
    eventTypes && sql`d.event_type = any(${eventTypes})`,
    inStatusCodeClass(sql`d.status_code`, filter.statusCodeClass),
    madeBetween(sql`d.event_id`, 'msg', filter),
  );
}

type Slice = Omit<Seek, 'take'> & { take: number | Sql };

function past(slice: Slice | undefined, eventColumn: Sql, endpointColumn?: Sql) {
  if (!slice?.cursor) return undefined;
  const [eventId, endpointId = ''] = slice.cursor.split('.');
  return allOf(
    sql`${eventColumn} ${beyond(slice)}= ${eventId}`,
    endpointColumn && sql`(${eventColumn} <> ${eventId} or ${endpointColumn} ${beyond(slice)} ${endpointId})`,
  );
}

function first(slice: Slice | undefined, ...columns: Sql[]) {
  if (!slice) return sql``;
  return sql`order by ${Prisma.join(columns.map((column) => sql`${column} ${direction(slice)}`))} limit ${slice.take}`;
}

const [EVENT, ENDPOINT] = [sql`d.event_id`, sql`d.endpoint_id`];

function fromEvents(filter: ReachedFilter, slice: Slice | undefined, rest: Sql) {
  const events = allOf(whereEvent(filter), madeBetween(sql`e.id`, 'msg', filter), past(slice, sql`e.id`));
  const where = allOf(sql`d.event_id = e.id`, whereOwner(filter), whereStatus(filter), rest);
  // `offset 0` keeps the planner from turning the lookup of each event's deliveries into a scan of the log.
  return sql`(
    select d.* from hookwell.event e, lateral (select * from hookwell.delivery_log d where ${where} offset 0) d
    where ${events} ${first(slice, sql`e.id`, ENDPOINT)})`;
}

/**
 * The indexes give key order only within one endpoint, or one status other than delivered. So a page is the best of
 * the first rows of each such strand, which costs the same however long the log is.
 */
function fromStrands(filter: ReachedFilter, slice: Slice | undefined, rest: Sql) {
  const { subscriber, endpoint } = filter;
  const byStatus = slice && !statusesOf(filter).includes('delivered');
  const where = allOf(
    // Unlike `=`, `= any` keeps the endpoint in the sort order, so that only the endpoint's own index can give it.
    subscriber ? sql`d.endpoint_id = any(array[endpoints.id])` : whereOwner(filter),
    // The second half is the condition of the partial indexes, which are used only when it is spelled out.
    byStatus ? sql`d.status = statuses.status and d.status <> 'delivered'` : whereStatus(filter),
    rest,
  );
  const endpoints = allOf(sql`subscriber_id = ${subscriber}`, endpoint && sql`id = ${endpoint}`);
  // Each of the view's parts has other indexes, so each is planned alone.
  const parts = statusesOf(filter).includes('pending') ? [1, 2, 3] : [1];
  const strand = (part: number) => sql`(
    select * from hookwell.delivery_log d where d.part = ${part} and ${where}
    ${subscriber ? first(slice, ENDPOINT, EVENT) : first(slice, EVENT, ENDPOINT)})`;
  return sql`(
    select d.* from
      ${subscriber ? sql`(select id from hookwell.endpoint where ${endpoints}) endpoints,` : sql``}
      ${byStatus ? sql`unnest(${statusList(filter)}) statuses(status),` : sql``}
      lateral (${Prisma.join(parts.map(strand), ' union all ')}) d
    ${first(slice, EVENT, ENDPOINT)})`;
}

const asksOfEvent = ({ event, search, tag, channel }: ReachedFilter) => Boolean(event || search || tag || channel);

/**
 * Runs a statement that reads one slice. The planner takes every endpoint for an average one, and would sort the whole
 * backlog of a large one for each page. Only a rare event type is quicker to find and then sort.
 */
export const sliceQuery = <Row>(filter: ReachedFilter, statement: Sql) =>
  bulkQuery<Row>(statement, Boolean(filter.subscriber) && !filter.eventTypes && !asksOfEvent(filter));

/**
 * A subquery for the matching rows of `hookwell.delivery_log`; with `slice`, for one page of them in key order.
 * `also` is a further condition on such a row, `d`.
 */
export function deliveriesSql(filter: ReachedFilter, slice?: Slice, also?: Condition) {
  const rest = allOf(whereRest(filter), past(slice, EVENT, ENDPOINT), also);
  return (asksOfEvent(filter) ? fromEvents : fromStrands)(filter, slice, rest);
}

/** The next keys after `cursor`, oldest first. */
export function readKeys(filter: ReachedFilter, cursor: string | undefined, count: number, also?: Condition) {
  // Just after an outage the planner expects fewer failures than fill a page, and would sort them all for each page.
  // A limit that it cannot see makes it walk the index instead.
  const take = sql`(select ${count}::int)`;
  return sliceQuery<DeliveryKey>(
    filter,
    sql`
    select event_id as "eventId", endpoint_id as "endpointId"
    from ${deliveriesSql(filter, { cursor, descending: false, take }, also)} d order by event_id, endpoint_id`,
  );
}
