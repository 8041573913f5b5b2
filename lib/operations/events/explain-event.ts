import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { matchEach } from '@/lib/engine/matches';
import { currentSettings } from '@/lib/engine/settings';
import { inSlices } from '@/lib/engine/slices';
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
  const present = others.filter(({ id }) => settings.endpoints.has(id));
  const choosing = present.map(({ id }) => settings.endpoints.get(id)!);
  const matches = await inSlices(settings.id, matchEach(choosing, stored));
  const unsent = present.map((endpoint, index) => {
    const match = matches[index]!;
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
