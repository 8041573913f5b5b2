import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { afterCommit } from '@/lib/db/client';
import { sendNow } from '@/lib/engine/send-now';
import { HookwellError } from '@/lib/errors';
import { presentAttempt } from './attempt-rows';
import { limitSubscriber } from './limits';
import { type DeliveryRef, reachDelivery, refuseWithdrawn } from './reach-delivery';

/** Makes one attempt now and gives it. Inside a transaction it gives nothing, and sends after the commit. */
export async function resendDelivery(actor: Actor, ref: DeliveryRef) {
  const reached = await reachDelivery(actor, 'resend', ref);
  const { subscriberId, endpointId, eventId, endpointState } = reached.delivery;
  refuseWithdrawn(reached);
  if (endpointState === 'disabled') {
    throw new HookwellError('conflict', 'The endpoint is disabled. Enable it, then resend.');
  }
  await limitSubscriber(actor, 'resend', subscriberId);
  await audit(actor, 'delivery.resent', { subscriberId, targetId: eventId, detail: { endpointId } });
  return afterCommit(async () => presentAttempt(await sendNow({ subscriberId, endpointId, eventId })));
}
