import { Prisma, type Sql, sql } from '@/lib/db/client';
import { idFloor, type IdPrefix, isId } from '@/lib/ids';
import type { Seek } from '@/lib/operations/paging';
import type { DeliveryFilter } from './filter';

export type Condition = Sql | false | '' | null | undefined;

export function allOf(...conditions: Condition[]) {
  const present = conditions.filter((condition): condition is Sql => Boolean(condition));
  return present.length ? Prisma.join(present, ' and ') : sql`true`;
}

export const direction = ({ descending }: Pick<Seek, 'descending'>) => (descending ? sql`desc` : sql`asc`);
export const beyond = ({ descending }: Pick<Seek, 'descending'>) => (descending ? sql`<` : sql`>`);

/** A table of the different `values`. */
export const eachOf = (values: string[]) => sql`unnest(${[...new Set(values)]}::text[])`;

type Moment = Date | string | number | null;

/** Ids made at `since` or later, and before `until`. */
export function madeBetween(column: Sql, prefix: IdPrefix, { since, until }: { since?: Moment; until?: Moment }) {
  return allOf(
    since != null && sql`${column} >= ${idFloor(prefix, new Date(since))}`,
    until != null && sql`${column} < ${idFloor(prefix, new Date(until))}`,
  );
}

export const inStatusCodeClass = (column: Sql, first?: number | null) =>
  first != null && sql`${column} between ${first} and ${first + 99}`;

export type EventFields = Pick<DeliveryFilter, 'subscriber' | 'event' | 'search' | 'tag' | 'channel' | 'eventTypes'>;

const tagged = (tag: string) => sql`e.tags @> ${[tag]}`;
const named = (reference: string) => (isId('msg', reference) ? sql`e.id = ${reference}` : sql`e.uid = ${reference}`);

/** What a filter asks of an event, as a condition on `hookwell.event e`. */
export function whereEvent({ subscriber, event, search, tag, channel, eventTypes }: EventFields) {
  return allOf(
    subscriber && sql`e.subscriber_id = ${subscriber}`,
    event && named(event),
    search && sql`(${named(search)} or ${tagged(search)})`,
    tag && tagged(tag),
    channel && sql`e.channels @> ${[channel]}`,
    !!eventTypes?.length && sql`e.event_type = any(${eventTypes})`,
  );
}
