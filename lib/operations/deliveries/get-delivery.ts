import type { Actor } from '@/lib/access/actor';
import { inFlightSince } from '@/lib/engine/manual-requests';
import { presentEvent } from '@/lib/operations/events/rows';
import { listEventAttempts } from './list-attempts';
import { publisherPause } from './publisher-pause';
import { type DeliveryRef, reachDelivery, whyWithdrawn } from './reach-delivery';

export type DeliveryDetail = Awaited<ReturnType<typeof getDelivery>>;

/** A delivery with its event and its latest 100 attempts, newest first. */
export async function getDelivery(actor: Actor, ref: DeliveryRef) {
  const reached = await reachDelivery(actor, 'read', ref);
  const { subscriberId, endpointId, eventId } = reached.delivery;
  // Before the attempts, so that a resend which ends meanwhile shows as one or the other.
  const resend = {
    inFlightSince: await inFlightSince(endpointId, eventId),
    pause: await publisherPause(actor, subscriberId),
  };
  const attempts = await listEventAttempts(actor, ref, { endpointId, limit: 100 });
  return {
    ...reached.delivery,
    event: presentEvent(reached.event),
    attempts: attempts.data,
    resend,
    withdrawn: whyWithdrawn(reached) ?? null,
  };
}
