import { z } from 'zod';
import { eventTypeName, label, reference, time } from '@/lib/operations/fields';
import { CAUSES } from '@/lib/outbound/causes';
import { STATUSES } from './filter-params';

const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullable()
    .transform((value) => (value === null || (Array.isArray(value) && !value.length) ? undefined : value))
    .optional();

const isoTime = time.transform((date) => date.toISOString());

/** 400 stands for 400 to 499, and 0 for an attempt that got no response. */
export const statusCodeClass = z.literal([0, 100, 200, 300, 400, 500]);

/** Which deliveries. All fields must hold; an absent one, a null and an empty list each say nothing. */
export const deliveryFilter = z
  .strictObject({
    subscriber: optional(reference),
    /** An id or, together with `subscriber`, a uid. */
    endpoint: optional(reference),
    statuses: optional(z.array(z.enum(STATUSES)).max(20)),
    /** Whether a request is in flight right now. */
    sending: optional(z.boolean()),
    /** Not delivered, not dismissed and not a test. */
    unresolved: optional(z.boolean()),
    eventTypes: optional(z.array(eventTypeName).max(100)),
    /** Why the latest attempt of an undelivered delivery failed. */
    cause: optional(z.enum(CAUSES)),
    statusCodeClass: optional(statusCodeClass),
    /** When the event was published: at `since` or later, and before `until`. */
    since: optional(isoTime),
    until: optional(isoTime),
    /** An event's id or `eventId`. */
    event: optional(reference),
    /** An event's id, `eventId` or tag. */
    search: optional(reference),
    tag: optional(label),
    channel: optional(label),
  })
  .refine(({ since, until }) => !since || !until || since <= until, {
    path: ['until'],
    error: 'The end must not be before the start.',
  });

/** Plain JSON, so that it can be stored and passed to the browser. */
export type DeliveryFilter = z.output<typeof deliveryFilter>;
export type DeliveryFilterInput = z.input<typeof deliveryFilter>;
