import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { inFlightSince } from '@/lib/engine/manual-requests';
import { publisherPause } from '@/lib/operations/deliveries/publisher-pause';

/** What a person should know before sending a test event. */
export async function getTestState(actor: Actor, ref: EndpointRef) {
  const { id, subscriberId } = await reachEndpoint(actor, 'read', ref);
  return { pause: await publisherPause(actor, subscriberId), inFlightSince: await inFlightSince(id) };
}
