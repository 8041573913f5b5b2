import { embargoedDeliveries, isReleased } from '@/lib/access/embargo';
import { Prisma, type Sql, sql } from '@/lib/db/client';
import type { DeliveryKey } from '@/lib/engine/job';
import type { Seek } from '@/lib/operations/paging';
import { bulkQuery } from './bulk-query';
import {
  allOf,
  beyond,
  type Condition,
  direction,
  inStatusCodeClass,
  madeBetween,
  whereEvent,
  eachOf,
} from './conditions';
import { STATUSES } from './filter-params';
import type { ReachedFilter } from './reach-filter';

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

/** See `fromStrands` for the `= any`. */
export const whereCause = ({ cause }: ReachedFilter) => cause && sql`d.cause = any(${[cause]})`;

/** The part of the filter that also holds for `hookwell.failure_count d`. */
export const whereGroup = (filter: ReachedFilter) =>
  allOf(whereOwner(filter), filter.statuses && whereStatus(filter), whereCause(filter));

export const whereReleased = ({ releasedOnly }: ReachedFilter) => releasedOnly && isReleased(sql`d.event_id`);

/** `hookwell.failure_count`, with a row that takes back each delivery that is hidden from the filter's reader. */
export function failureCountsSql({ subscriber, releasedOnly }: Pick<ReachedFilter, 'subscriber' | 'releasedOnly'>) {
  if (!releasedOnly) return sql`hookwell.failure_count`;
  return sql`(
    select subscriber_id, endpoint_id, status, cause, count, last_at from hookwell.failure_count
    union all
    select subscriber_id, endpoint_id, status, cause, -1, null from ${embargoedDeliveries(subscriber!, true)} d
    where part = 1 and status <> 'delivered' and dismissed_at is null)`;
}

/** A subquery that counts, by endpoint, the deliveries that wait for their first attempt and are hidden from the reader. */
export const hiddenUntriedSql = ({
  subscriber,
  releasedOnly,
}: Pick<ReachedFilter, 'subscriber' | 'releasedOnly'>) => sql`(
  select endpoint_id, count(*) from ${embargoedDeliveries(subscriber ?? '', Boolean(releasedOnly))} d
  where part > 1 group by 1)`;

const IN_FLIGHT = sql`(d.event_id, d.endpoint_id) in (
  select event_id, endpoint_id from hookwell.queue where lease is not null)`;

/** Unchanged since the count or, if the filter takes waiting deliveries, failing already then and only retried since. */
function whereCounted(filter: ReachedFilter) {
  if (!filter.countedAt) return undefined;
  const at = sql`${filter.countedAt}::timestamptz`;
  const retried = statusesOf(filter).includes('pending')
    ? sql`(select failing_since <= ${at} from hookwell.delivery where event_id = d.event_id and endpoint_id = d.endpoint_id)`
    : sql`false`;
  // `coalesce` hides the time from the planner, whose statistics know nothing of a recent outage.
  return sql`coalesce(d.updated_at <= ${at} or ${retried}, false)`;
}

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
    whereReleased(filter),
    whereCounted(filter),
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
  // `offset 0` keeps each event's deliveries a lookup by its id, where the planner might scan the log or a cause's index.
  return sql`(
    select d.* from hookwell.event e, lateral (select * from hookwell.delivery_log where event_id = e.id offset 0) d
    where ${allOf(events, whereOwner(filter), whereStatus(filter), rest)} ${first(slice, sql`e.id`, ENDPOINT)})`;
}

const asksOfEvent = ({ event, search, tag, channel }: ReachedFilter) => Boolean(event || search || tag || channel);

const onlyUndelivered = (filter: ReachedFilter) => !statusesOf(filter).includes('delivered');

/**
 * The indexes give key order only within one endpoint, one of its event types, or one status other than delivered, and
 * one cause or status code within that. So a page is the best of the first rows of each such strand, which costs the same
 * however long the log is.
 */
function fromStrands(filter: ReachedFilter, slice: Slice | undefined, rest: Sql) {
  const { subscriber, endpoint, eventTypes, cause, statusCodeClass: code } = filter;
  const byStatus = slice && onlyUndelivered(filter);
  const where = allOf(
    // The second half is the condition of the partial indexes, which are used only when it is spelled out.
    byStatus ? sql`d.status = statuses.status and d.status <> 'delivered'` : whereStatus(filter),
    rest,
  );

  function strand(part: number) {
    const rows = sql`select * from hookwell.delivery_log d where d.part = ${part} and ${where}`;
    // Unlike `=`, `= any` keeps a column in the sort order, so that only the index that begins with it can give that.
    const forEach = (column: Sql, values: Sql, owner: Sql) => sql`(
      select d.* from ${values} strands(value), lateral (
        ${rows} and ${owner} and ${column} = any(array[strands.value]) ${first(slice, column, EVENT, ENDPOINT)}) d)`;

    if (subscriber && eventTypes && !byStatus && part === 1) {
      return forEach(sql`d.event_type`, eachOf(eventTypes), sql`d.endpoint_id = endpoints.id`);
    }
    if (subscriber) return sql`(${rows} and d.endpoint_id = any(array[endpoints.id]) ${first(slice, ENDPOINT, EVENT)})`;
    if (byStatus && code !== undefined && !cause && part === 1) {
      return forEach(sql`d.status_code`, sql`generate_series(${code}::int, ${code + 99}::int)`, whereOwner(filter));
    }
    const order = cause ? [sql`d.cause`, EVENT, ENDPOINT] : [EVENT, ENDPOINT];
    return sql`(${rows} and ${whereOwner(filter)} ${first(slice, ...order)})`;
  }

  const endpoints = allOf(sql`subscriber_id = ${subscriber}`, endpoint && sql`id = ${endpoint}`);
  // Each of the view's parts has other indexes, so each is planned alone.
  const parts = statusesOf(filter).includes('pending') ? [1, 2, 3] : [1];
  return sql`(
    select d.* from
      ${subscriber ? sql`(select id from hookwell.endpoint where ${endpoints}) endpoints,` : sql``}
      ${byStatus ? sql`unnest(${statusList(filter)}) statuses(status),` : sql``}
      lateral (${Prisma.join(parts.map(strand), ' union all ')}) d
    ${first(slice, EVENT, ENDPOINT)})`;
}

/**
 * Runs a statement that reads one slice. The planner takes every endpoint for an average one and a new cause for a rare
 * one, and would sort a whole backlog for each page. Only failures of a rare event type are quicker to find and then sort.
 */
export function sliceQuery<Row>(filter: ReachedFilter, statement: Sql) {
  const narrowStrands = Boolean(filter.subscriber || filter.cause) || (filter.statusCodeClass ?? 200) !== 200;
  return bulkQuery<Row>(
    statement,
    narrowStrands && !(filter.eventTypes && onlyUndelivered(filter)) && !asksOfEvent(filter),
  );
}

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
