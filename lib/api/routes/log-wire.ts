import { z } from 'zod';
import type { Status } from '@/lib/operations/deliveries/filter-params';
import { deliveryFilter, statusCodeClass } from '@/lib/operations/deliveries/filter';
import type { DeliveryRow } from '@/lib/operations/deliveries/rows';
import type { EventRow } from '@/lib/operations/events/rows';
import { eventTypeName, label, time } from '@/lib/operations/fields';
import { explain } from '@/lib/outbound/causes';
import { JsonSource } from '../json';
import { anyJson, commaList, flag, pageQuery, withContent } from '../wire';

// Events and statuses as the SDKs know them.

/** A status's number is its place here. */
const NUMBERED = ['delivered', 'pending', 'failed', 'sending', 'skipped'] as const;
const TEXTS = ['success', 'pending', 'fail', 'sending', 'canceled'] as const;

export const statusNumber = z
  .literal([0, 1, 2, 3, 4])
  .describe('0 delivered, 1 pending, 2 failed, 3 sending, 4 skipped.');

export const statusFields = { status: statusNumber, statusText: z.enum(TEXTS) };

export const statusNamed = (number?: z.output<typeof statusNumber> | null) =>
  number == null ? undefined : NUMBERED[number];

export function presentStatus(name: Status | 'sending') {
  const status = NUMBERED.indexOf(name) as z.output<typeof statusNumber>;
  return { status, statusText: TEXTS[status] };
}

export const deliveryFields = { ...statusFields, nextAttempt: z.date().nullable() };

/** A client that does not know status 4 is told that the delivery failed, which is the nearest truth. */
export function presentProgress({ status, sending, nextAttemptAt }: DeliveryRow, expanded = true) {
  const shown = status === 'pending' && sending ? 'sending' : status === 'skipped' && !expanded ? 'failed' : status;
  return { ...presentStatus(shown), nextAttempt: nextAttemptAt };
}

export const eventAnswer = z
  .object({
    id: z.string(),
    eventId: z.string().nullable(),
    eventType: z.string(),
    payload: anyJson.describe(
      'As it was published. A raw body is `{"raw": text}`, an expunged one `{"expired": true}`.',
    ),
    channels: z.array(z.string()).nullable(),
    tags: z.array(z.string()).nullable(),
    deliverAt: z.date().nullable(),
    timestamp: z.date(),
  })
  .meta({ title: 'Event' });

function payloadOf({ payload, contentType, expunged }: EventRow, withContent: boolean) {
  if (!withContent) return '{}';
  if (expunged) return '{"expired":true}';
  return contentType === null ? payload! : JSON.stringify({ raw: payload });
}

export function presentEvent(event: EventRow, withContent = true): z.output<typeof eventAnswer> {
  return {
    id: event.id,
    eventId: event.uid,
    eventType: event.eventType,
    payload: new JsonSource(payloadOf(event, withContent)),
    channels: event.channels.length > 0 ? event.channels : null,
    tags: event.tags.length > 0 ? event.tags : null,
    deliverAt: event.deliverAt,
    timestamp: event.publishedAt,
  };
}

export const eventsQuery = pageQuery.extend({
  event_types: commaList(eventTypeName).optional(),
  channel: label.optional(),
  tag: label.optional(),
  before: time.optional(),
  after: time.optional(),
  with_content: withContent,
});

export const expandedStatuses = flag.default(true).describe('When false, a skipped delivery shows as failed.');

export const statusQuery = eventsQuery.extend({
  status: z.coerce.number().pipe(statusNumber).optional(),
  expanded_statuses: expandedStatuses,
});

export const codeClass = z.coerce
  .number()
  .pipe(statusCodeClass)
  .optional()
  .describe('400 means 400 to 499, and 0 no response.');

/** A list's query under the operations' names. */
export function optionsOf<Query extends z.output<typeof eventsQuery> & { status?: z.output<typeof statusNumber> }>(
  query: Query,
) {
  const { event_types: eventTypes, with_content: withContent, status, ...rest } = query;
  return { ...rest, eventTypes, withContent, status: statusNamed(status) };
}

export const filterField = deliveryFilter.describe(
  "Which deliveries; all its fields must hold. A failure group's `filter` fits here, and `{}` means all.",
);

export function explanationOf(attempt: Parameters<typeof explain>[0]) {
  const { what, advice } = explain(attempt);
  return `${what} ${advice}`;
}
