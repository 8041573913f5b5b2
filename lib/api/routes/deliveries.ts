import { z } from 'zod';
import { countDeliveries } from '@/lib/operations/deliveries/count-deliveries';
import { listEndpointDeliveries } from '@/lib/operations/deliveries/list-endpoint-deliveries';
import { listEventDeliveries } from '@/lib/operations/deliveries/list-event-deliveries';
import { skipDelivery } from '@/lib/operations/deliveries/skip-delivery';
import { time } from '@/lib/operations/fields';
import { countEndpointDeliveries } from '@/lib/operations/stats/endpoint-counts';
import { route } from '../route';
import { endpointRef, eventRef, listed, listOf, pageQuery } from '../wire';
import { endpointAnswer, presentEndpoint } from './endpoint-wire';
import { deliveryFields, eventAnswer, optionsOf, presentEvent, presentProgress, statusQuery } from './log-wire';

export const deliveryRoutes = [
  route({
    method: 'GET',
    path: '/app/{app}/endpoint/{endpoint}/msg',
    name: 'messageAttempt.listAttemptedMessages',
    summary: "List an endpoint's deliveries",
    query: statusQuery,
    answer: listOf(z.object({ ...eventAnswer.shape, ...deliveryFields }).meta({ title: 'EventWithStatus' })),
    async run({ actor, params, query }) {
      return listed(await listEndpointDeliveries(actor, endpointRef(params), optionsOf(query)), (delivery) => ({
        ...presentEvent(delivery.event, query.with_content),
        ...presentProgress(delivery, query.expanded_statuses),
      }));
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}/msg/{msg}/endpoint',
    name: 'messageAttempt.listAttemptedDestinations',
    summary: "List an event's deliveries",
    query: pageQuery,
    answer: listOf(z.object({ ...endpointAnswer.shape, ...deliveryFields }).meta({ title: 'EndpointWithStatus' })),
    async run({ actor, params, query }) {
      return listed(await listEventDeliveries(actor, eventRef(params), query), (delivery) => ({
        ...presentEndpoint(delivery.endpoint),
        ...presentProgress(delivery),
      }));
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}/endpoint/{endpoint}/stats',
    name: 'endpoint.getStats',
    summary: "Count an endpoint's deliveries",
    description: 'By status, for the events published in the range: by default, all that are kept.',
    query: z.strictObject({ since: time.optional(), until: time.optional() }),
    answer: z.object({ success: z.int(), pending: z.int(), sending: z.int(), fail: z.int(), canceled: z.int() }),
    async run({ actor, params, query }) {
      const ref = endpointRef(params);
      const { delivered, untried, retrying, failed, skipped } = await countEndpointDeliveries(actor, ref, query);
      const inFlight = await countDeliveries(actor, { ...ref, ...query, statuses: ['pending'], sending: true });
      const sending = Math.min(inFlight.total, untried + retrying);
      return { success: delivered, pending: untried + retrying - sending, sending, fail: failed, canceled: skipped };
    },
  }),
  route({
    method: 'POST',
    path: '/app/{app}/msg/{msg}/endpoint/{endpoint}/skip',
    name: 'delivery.skip',
    summary: 'Skip the delivery that holds a line',
    description: "Lets an ordered endpoint's next event go. The skipped delivery stays recoverable.",
    run: ({ actor, params }) => skipDelivery(actor, { ...eventRef(params), ...endpointRef(params) }),
  }),
];
