import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { allOf, beyond, direction, madeBetween, whereEvent } from '@/lib/operations/deliveries/conditions';
import { eventTypeName, label, reference, time } from '@/lib/operations/fields';
import { page, pageInput } from '@/lib/operations/paging';
import { type EventRow, readEvents } from './rows';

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

export async function listEvents(actor: Actor, subscriberRef: string, input: z.input<typeof listEventsInput> = {}) {
  const { id: subscriber } = await reachSubscriber(actor, 'read', subscriberRef);
  const options = parse(listEventsInput, input);
  const where = allOf(whereEvent({ ...options, subscriber }), madeBetween(sql`e.id`, 'msg', periodOf(options)));
  return page<EventRow>(
    options,
    ({ id }) => id,
    (seek) => {
      const past = allOf(where, seek.cursor && sql`e.id ${beyond(seek)} ${seek.cursor}`);
      return readEvents(sql`${past} order by e.id ${direction(seek)} limit ${seek.take}`, options.withContent);
    },
  );
}
