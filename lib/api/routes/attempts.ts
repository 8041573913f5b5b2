import { z } from 'zod';
import type { AttemptRow } from '@/lib/operations/deliveries/attempt-rows';
import { expungeAttempt } from '@/lib/operations/deliveries/expunge-attempt';
import { getAttempt } from '@/lib/operations/deliveries/get-attempt';
import { listEndpointAttempts, listEventAttempts } from '@/lib/operations/deliveries/list-attempts';
import { resendDelivery } from '@/lib/operations/deliveries/resend-delivery';
import type { EventRow } from '@/lib/operations/events/rows';
import { reference } from '@/lib/operations/fields';
import { CAUSES } from '@/lib/outbound/causes';
import { route } from '../route';
import { endpointRef, eventRef, flag, listed, listOf } from '../wire';
import {
  codeClass,
  eventAnswer,
  expandedStatuses,
  explanationOf,
  optionsOf,
  presentEvent,
  presentStatus,
  statusFields,
  statusQuery,
} from './log-wire';

const answer = z
  .object({
    id: z.string(),
    msgId: z.string(),
    endpointId: z.string(),
    url: z.string(),
    ...statusFields,
    triggerType: z.literal([0, 1]).describe('0 scheduled, 1 manual.'),
    responseStatusCode: z.int().describe('0 when there was no response.'),
    response: z.string().describe('Its first 4 KiB. Empty without content, and `EXPUNGED` once erased.'),
    responseDurationMs: z.int(),
    cause: z.enum(CAUSES).nullable().describe('Why it failed, as a code.'),
    explanation: z.string().nullable().describe('Why it failed and what to try, for people.'),
    timestamp: z.date(),
    msg: eventAnswer.optional().describe('Only with `with_msg`.'),
  })
  .meta({ title: 'Attempt' });

function present(attempt: AttemptRow & { event?: EventRow | null }, withContent = true): z.output<typeof answer> {
  const { id, endpointId, url, cause, event } = attempt;
  return {
    id,
    msgId: attempt.eventId,
    endpointId,
    url,
    ...presentStatus(cause ? 'failed' : 'delivered'),
    triggerType: attempt.manual ? 1 : 0,
    responseStatusCode: attempt.statusCode,
    response: withContent ? (attempt.response ?? 'EXPUNGED') : '',
    responseDurationMs: attempt.durationMs,
    cause,
    explanation: cause && explanationOf({ ...attempt, cause }),
    timestamp: attempt.attemptedAt,
    msg: event ? presentEvent(event, withContent) : undefined,
  };
}

const attemptsQuery = statusQuery.extend({
  status_code_class: codeClass,
  with_msg: flag.optional().describe('Gives each attempt its event.'),
});

const attemptOptions = (query: z.output<typeof attemptsQuery>) => ({
  ...optionsOf(query),
  statusCodeClass: query.status_code_class,
  withMsg: query.with_msg,
});

export const attemptRoutes = [
  route({
    method: 'GET',
    path: '/app/{app}/attempt/endpoint/{endpoint}',
    name: 'messageAttempt.listByEndpoint',
    summary: "List an endpoint's attempts",
    query: attemptsQuery,
    answer: listOf(answer),
    async run({ actor, params, query }) {
      const attempts = await listEndpointAttempts(actor, endpointRef(params), attemptOptions(query));
      return listed(attempts, (attempt) => present(attempt, query.with_content));
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}/attempt/msg/{msg}',
    name: 'messageAttempt.listByMsg',
    summary: "List an event's attempts",
    query: attemptsQuery.extend({ endpoint_id: reference.optional().describe('An id or uid.') }),
    answer: listOf(answer),
    async run({ actor, params, query }) {
      const options = { ...attemptOptions(query), endpointId: query.endpoint_id };
      const attempts = await listEventAttempts(actor, eventRef(params), options);
      return listed(attempts, (attempt) => present(attempt, query.with_content));
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}/msg/{msg}/attempt/{attempt}',
    name: 'messageAttempt.get',
    summary: 'Get an attempt',
    query: z.strictObject({ expanded_statuses: expandedStatuses }),
    answer,
    run: async ({ actor, params }) =>
      present(await getAttempt(actor, { ...eventRef(params), attempt: params.attempt })),
  }),
  route({
    method: 'DELETE',
    path: '/app/{app}/msg/{msg}/attempt/{attempt}/content',
    name: 'messageAttempt.expungeContent',
    summary: "Erase an attempt's response",
    run: ({ actor, params }) => expungeAttempt(actor, { ...eventRef(params), attempt: params.attempt }),
  }),
  route({
    method: 'POST',
    path: '/app/{app}/msg/{msg}/endpoint/{endpoint}/resend',
    name: 'messageAttempt.resend',
    summary: 'Resend a delivery',
    description: 'Makes one attempt, and answers once it is in the log. A failure leaves the schedule as it was.',
    answer: z.object({}),
    statuses: [202],
    run: ({ actor, params }) =>
      resendDelivery(actor, { ...eventRef(params), ...endpointRef(params) }, { evenInFlight: true }).then(() => ({})),
  }),
];
