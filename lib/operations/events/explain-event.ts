import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { matches } from '@/lib/engine/matches';
import { currentSettings } from '@/lib/engine/settings';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { listEndpointSummaries } from '@/lib/operations/endpoints/list-endpoints';
import { presentEvent } from './rows';

/** The filter that excludes the event, or why an endpoint that matches it now still did not get it. */
export type WhyNot = 'eventType' | 'channels' | 'payloadFilter' | 'test' | 'expunged' | 'createdLater' | 'changedLater';

/** An event, its deliveries, and for each other endpoint why it did not get the event, by its present settings. */
export async function explainEvent(actor: Actor, ref: EventRef) {
  const stored = await reachEvent(actor, 'read', ref);
  const event = presentEvent(stored);
  const { subscriberId } = event;
  const { data: deliveries } = await listDeliveries(
    actor,
    { subscriber: subscriberId, event: event.id },
    { limit: 250, order: 'ascending' },
  );
  const endpoints = await listEndpointSummaries(actor, subscriberId);
  const others = endpoints.filter(({ id }) => !deliveries.some((row) => row.endpointId === id));
  const settings = await currentSettings(subscriberId);
  const unsent = others.flatMap((endpoint) => {
    const present = settings.endpoints.get(endpoint.id);
    if (!present) return [];
    const match = matches(present, stored);
    const whyNot = (): WhyNot => {
      if (event.test) return 'test';
      if (match === 'payloadFilter' && event.expunged) return 'expunged';
      if (match !== true) return match;
      return endpoint.createdAt > event.publishedAt ? 'createdLater' : 'changedLater';
    };
    return { ...endpoint, whyNot: whyNot() };
  });
  return { event, deliveries, unsent };
}
