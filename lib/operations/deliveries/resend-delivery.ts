import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { afterCommit, transaction } from '@/lib/db/client';
import { beginManualRequest } from '@/lib/engine/manual-requests';
import { sendNow } from '@/lib/engine/send-now';
import { HookwellError } from '@/lib/errors';
import { presentAttempt } from './attempt-rows';
import { limitSubscriber } from './limits';
import { refuseWhilePaused } from './publisher-pause';
import { type DeliveryRef, reachDelivery, refuseWithdrawn } from './reach-delivery';

/**
 * Makes one attempt now and gives it. Inside a transaction it gives nothing, and sends after the commit.
 * A second resend is refused while the first is in flight, unless `evenInFlight` is set, as it is for programs.
 */
export async function resendDelivery(actor: Actor, ref: DeliveryRef, { evenInFlight = false } = {}) {
  const reached = await reachDelivery(actor, 'resend', ref);
  const { subscriberId, endpointId, eventId, endpointState, test } = reached.delivery;
  refuseWithdrawn(reached);
  if (endpointState === 'disabled') {
    throw new HookwellError('conflict', 'The endpoint is disabled. Enable it, then resend.');
  }
  await refuseWhilePaused(actor, subscriberId);
  await limitSubscriber(actor, 'resend', subscriberId);
  await transaction(async () => {
    if (!(await beginManualRequest({ endpointId, eventId }, test)) && !evenInFlight) {
      throw new HookwellError('conflict', 'This delivery is being resent already. Wait for the answer.');
    }
    await audit(actor, 'delivery.resent', { subscriberId, targetId: eventId, detail: { endpointId } });
  });
  return afterCommit(async () => presentAttempt(await sendNow({ subscriberId, endpointId, eventId })));
}
