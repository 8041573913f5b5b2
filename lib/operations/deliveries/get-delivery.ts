import type { Actor } from '@/lib/access/actor';
import { presentEvent } from '@/lib/operations/events/rows';
import { listEventAttempts } from './list-attempts';
import { type DeliveryRef, reachDelivery, whyWithdrawn } from './reach-delivery';

export type DeliveryDetail = Awaited<ReturnType<typeof getDelivery>>;

/** A delivery with its event and its latest 100 attempts, newest first. */
export async function getDelivery(actor: Actor, ref: DeliveryRef) {
  const reached = await reachDelivery(actor, 'read', ref);
  const attempts = await listEventAttempts(actor, ref, { endpointId: reached.delivery.endpointId, limit: 100 });
  return {
    ...reached.delivery,
    event: presentEvent(reached.event),
    attempts: attempts.data,
    withdrawn: whyWithdrawn(reached) ?? null,
  };
}
