import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo, isReleased } from '@/lib/access/embargo';
import { type EndpointRef, type EventRef, reachEndpoint, reachEvent } from '@/lib/access/reach';
import { query, type Sql, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { eventIdsSql, listEventsInput, periodOf } from '@/lib/operations/events/list-events';
import { type EventRow, PAYLOADS, withEvents } from '@/lib/operations/events/rows';
import { reference } from '@/lib/operations/fields';
import { page } from '@/lib/operations/paging';
import { type AttemptRow, readAttempts } from './attempt-rows';
import { allOf, beyond, type EventFields, inStatusCodeClass, madeBetween, whereEvent } from './conditions';
import { statusCodeClass } from './filter';
import { STATUSES } from './filter-params';
import { reachFilter } from './reach-filter';

export const listAttemptsInput = listEventsInput.omit({ search: true }).extend({
  /** An attempt is only ever delivered or failed, so any other status matches none. */
  status: z.enum([...STATUSES, 'sending']).nullish(),
  statusCodeClass: statusCodeClass.nullish(),
  /** Gives each attempt its `event`, with the payload if `withContent` is set too. */
  withMsg: z.boolean().default(false),
});

export const listEventAttemptsInput = listAttemptsInput.extend({ endpointId: reference.nullish() });

const OUTCOMES: Record<string, Sql> = { delivered: sql`a.cause is null`, failed: sql`a.cause is not null` };

const FEW_EVENTS = 1000;

/** The planner cannot know that a common event type is rare for this subscriber, and would search its whole log. */
async function ofEvents(fields: EventFields) {
  const some = await query<{ id: string }>(
    eventIdsSql(fields, { cursor: undefined, descending: true, take: FEW_EVENTS }),
  );
  if (some.length < FEW_EVENTS) return sql`a.event_id = any(${some.map(({ id }) => id)})`;
  return sql`a.event_id in (select e.id from hookwell.event e where ${whereEvent(fields)})`;
}

async function listAttempts(subscriber: string, scope: Sql, input: z.output<typeof listAttemptsInput>) {
  const { status, tag, channel, eventTypes } = input;
  const where = allOf(
    scope,
    status && (OUTCOMES[status] ?? sql`false`),
    inStatusCodeClass(sql`a.status_code`, input.statusCodeClass),
    // Spelled out, so that the index of failed attempts is used.
    (input.statusCodeClass ?? 200) !== 200 && OUTCOMES.failed,
    madeBetween(sql`a.id`, 'atmpt', periodOf(input)),
    !!(tag || channel || eventTypes?.length) && (await ofEvents({ subscriber, tag, channel, eventTypes })),
  );
  const attempts = await page<AttemptRow>(
    input,
    ({ id }) => id,
    (seek) => readAttempts(allOf(where, seek.cursor && sql`a.id ${beyond(seek)} ${seek.cursor}`), seek),
    input.withMsg && input.withContent ? PAYLOADS : undefined,
  );
  const data: (AttemptRow & { event: EventRow | null })[] = input.withMsg
    ? await withEvents(attempts.data, input.withContent)
    : attempts.data.map((attempt) => ({ ...attempt, event: null }));
  return { ...attempts, data };
}

export async function listEndpointAttempts(
  actor: Actor,
  ref: EndpointRef,
  input: z.input<typeof listAttemptsInput> = {},
) {
  const endpoint = await reachEndpoint(actor, 'read', ref);
  const scope = allOf(sql`a.endpoint_id = ${endpoint.id}`, heedsEmbargo(actor) && isReleased(sql`a.event_id`));
  return listAttempts(endpoint.subscriberId, scope, parse(listAttemptsInput, input));
}

export async function listEventAttempts(
  actor: Actor,
  ref: EventRef,
  input: z.input<typeof listEventAttemptsInput> = {},
) {
  const { id, subscriberId: subscriber } = await reachEvent(actor, 'read', ref);
  const options = parse(listEventAttemptsInput, input);
  const { endpoint } = await reachFilter(actor, 'read', { subscriber, endpoint: options.endpointId });
  // The cast hides the endpoint's index, along which the planner might search a long log for one event.
  const scope = allOf(sql`a.event_id = ${id}`, endpoint && sql`a.endpoint_id::name = ${endpoint}`);
  return listAttempts(subscriber, scope, options);
}
