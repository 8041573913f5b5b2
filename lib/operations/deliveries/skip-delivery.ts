import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { transaction } from '@/lib/db/client';
import { skipEvent } from '@/lib/engine/skip';
import { HookwellError } from '@/lib/errors';
import { type DeliveryRef, reachDelivery } from './reach-delivery';

/** Gives up on the delivery that holds an ordered endpoint's line, so that the next can go. It stays recoverable. */
export async function skipDelivery(actor: Actor, ref: DeliveryRef) {
  const { subscriberId, endpointId, eventId, holdsLine } = (await reachDelivery(actor, 'resend', ref)).delivery;
  if (!holdsLine) throw new HookwellError('conflict', 'This delivery does not hold an ordered endpoint’s line.');
  await transaction(async () => {
    await skipEvent(eventId, 'cancelled', endpointId);
    await audit(actor, 'delivery.skipped', { subscriberId, targetId: eventId, detail: { endpointId } });
  });
}
