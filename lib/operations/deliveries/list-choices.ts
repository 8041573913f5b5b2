import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { db } from '@/lib/db/client';
import type { Cause } from '@/lib/outbound/causes';
import type { DeliveryFilterInput } from './filter';
import { reachFilter } from './reach-filter';

export type Choices = Awaited<ReturnType<typeof listChoices>>;

/** What a filter can be set to: the event types and, once it names a subscriber or an endpoint, the endpoints. */
export async function listChoices(actor: Actor, input: DeliveryFilterInput) {
  const { subscriber } = await reachFilter(actor, 'read', { subscriber: input.subscriber, endpoint: input.endpoint });
  const types = await db().eventType.findMany({
    where: can(actor, 'readAll') ? {} : { listed: true },
    select: { name: true },
    orderBy: { name: 'asc' },
    take: 1000,
  });
  const endpoints = subscriber
    ? await db().endpoint.findMany({
        where: { subscriberId: subscriber, deletedAt: null },
        select: { id: true, subscriberId: true, url: true, disabledReason: true, failingSince: true, lastCause: true },
        orderBy: { id: 'asc' },
      })
    : [];
  return {
    eventTypes: types.map(({ name }) => name),
    endpoints: endpoints.map(({ id, disabledReason, lastCause, ...endpoint }) => ({
      ...endpoint,
      endpointId: id,
      disabled: disabledReason !== null,
      lastCause: lastCause as Cause | null,
    })),
  };
}
