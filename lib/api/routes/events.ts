import { z } from 'zod';
import { sendTestEvent, sendTestEventInput } from '@/lib/operations/endpoints/send-test-event';
import { cancelEvent } from '@/lib/operations/events/cancel-event';
import { expungeEvent } from '@/lib/operations/events/expunge-event';
import { getEvent } from '@/lib/operations/events/get-event';
import { listEvents } from '@/lib/operations/events/list-events';
import { route } from '../route';
import { endpointRef, eventRef, listed, listOf, withContent } from '../wire';
import { eventAnswer as answer, eventsQuery, optionsOf, presentEvent } from './log-wire';

export const eventRoutes = [
  route({
    method: 'GET',
    path: '/app/{app}/msg',
    name: 'message.list',
    summary: 'List events',
    query: eventsQuery,
    answer: listOf(answer),
    async run({ actor, params, query }) {
      const events = await listEvents(actor, params.app, optionsOf(query));
      return listed(events, (event) => presentEvent(event, query.with_content));
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}/msg/{msg}',
    name: 'message.get',
    summary: 'Get an event',
    query: z.strictObject({ with_content: withContent }),
    answer,
    run: async ({ actor, params, query }) => presentEvent(await getEvent(actor, eventRef(params)), query.with_content),
  }),
  route({
    method: 'POST',
    path: '/app/{app}/msg/{msg}/cancel',
    name: 'message.cancel',
    summary: 'Cancel an event',
    description: 'Its pending deliveries are skipped, and no resend or recovery sends it again.',
    run: ({ actor, params }) => cancelEvent(actor, eventRef(params)),
  }),
  route({
    method: 'DELETE',
    path: '/app/{app}/msg/{msg}/content',
    name: 'message.expungeContent',
    summary: 'Erase a payload',
    description: 'This cannot be undone. Its pending deliveries are skipped.',
    run: ({ actor, params }) => expungeEvent(actor, eventRef(params)),
  }),
  route({
    method: 'POST',
    path: '/app/{app}/endpoint/{endpoint}/send-example',
    name: 'endpoint.sendExample',
    summary: 'Send a test event',
    description: "One signed and logged attempt with the type's example. It is never retried.",
    body: sendTestEventInput,
    answer,
    statuses: [202],
    async run({ actor, params, body }) {
      const { event } = await sendTestEvent(actor, endpointRef(params), body);
      return presentEvent(await getEvent(actor, { subscriber: params.app, event: event.id }));
    },
  }),
];
