import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo, RELEASED } from '@/lib/access/embargo';
import { reachSubscriber } from '@/lib/access/reach';
import { query, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import {
  allOf,
  beyond,
  type Condition,
  direction,
  eachOf,
  type EventFields,
  madeBetween,
  whereEvent,
} from '@/lib/operations/deliveries/conditions';
import { eventTypeName, label, reference, time } from '@/lib/operations/fields';
import { pageByKeys, pageInput, type Seek } from '@/lib/operations/paging';
import { type EventRow, payloadSize, readEvents } from './rows';

export const listEventsInput = pageInput.extend({
  before: time.optional(),
  after: time.optional(),
  eventTypes: z.array(eventTypeName).max(100).optional(),
  channel: label.optional(),
  tag: label.optional(),
  /** An id, `eventId` or tag. */
  search: reference.optional(),
  withContent: z.boolean().default(false),
});

/** `after` and `before` both leave out the moment itself. */
export const periodOf = ({ after, before }: { after?: Date; before?: Date }) => ({
  since: after && new Date(after.getTime() + 1),
  until: before,
});

/** The ids of a subscriber's first matching events. The index gives their order within one event type at a time. */
export function eventIdsSql({ eventTypes, ...fields }: EventFields, seek: Seek, also?: Condition) {
  const where = allOf(whereEvent(fields), seek.cursor && sql`e.id ${beyond(seek)} ${seek.cursor}`, also);
  const ids = sql`select id from hookwell.event e where ${where}`;
  const first = sql`id ${direction(seek)} limit ${seek.take}`;
  if (!eventTypes?.length) return sql`${ids} order by ${first}`;
  return sql`
    select id from ${eachOf(eventTypes)} types(name),
      lateral (${ids} and event_type = any(array[types.name]) order by event_type ${direction(seek)}, ${first}) e
    order by ${first}`;
}

export async function listEvents(actor: Actor, subscriberRef: string, input: z.input<typeof listEventsInput> = {}) {
  const { id: subscriber } = await reachSubscriber(actor, 'read', subscriberRef);
  const options = parse(listEventsInput, input);
  const also = allOf(madeBetween(sql`e.id`, 'msg', periodOf(options)), heedsEmbargo(actor) && RELEASED);
  return pageByKeys<'id', EventRow>(options, 'id', {
    keys: (seek) => query(eventIdsSql({ ...options, subscriber }, seek, also)),
    bytes: options.withContent ? payloadSize : undefined,
    load: (ids) => readEvents(sql`e.id = any(${ids})`, options.withContent),
  });
}
