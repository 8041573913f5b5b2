import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { parse } from '@/lib/errors';
import { listEventsInput, periodOf } from '@/lib/operations/events/list-events';
import { PAYLOADS, withEvents } from '@/lib/operations/events/rows';
import type { DeliveryFilter } from './filter';
import { type Status, STATUSES } from './filter-params';
import { listDeliveries } from './list-deliveries';

export const listEndpointDeliveriesInput = listEventsInput
  .omit({ search: true })
  .extend({ status: z.enum([...STATUSES, 'sending']).nullish() });

/** The API tells a delivery that is being sent from one that waits. */
export function filterOfStatus(status?: Status | 'sending' | null): DeliveryFilter {
  if (status === 'pending' || status === 'sending') return { statuses: ['pending'], sending: status === 'sending' };
  return status ? { statuses: [status] } : {};
}

/** An endpoint's deliveries, each with its `event`. */
export async function listEndpointDeliveries(
  actor: Actor,
  ref: EndpointRef,
  input: z.input<typeof listEndpointDeliveriesInput> = {},
) {
  const { id: endpoint, subscriberId: subscriber } = await reachEndpoint(actor, 'read', ref);
  const options = parse(listEndpointDeliveriesInput, input);
  const { status, tag, channel, eventTypes, withContent } = options;
  const filter = { subscriber, endpoint, tag, channel, eventTypes, ...filterOfStatus(status), ...periodOf(options) };
  const deliveries = await listDeliveries(actor, filter, options, withContent ? PAYLOADS : undefined);
  return { ...deliveries, data: await withEvents(deliveries.data, withContent) };
}
