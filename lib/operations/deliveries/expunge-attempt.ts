import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { type AttemptRef, reachAttempt } from './get-attempt';

/** Erases what the receiver answered. The attempt and its outcome stay in the log. */
export async function expungeAttempt(actor: Actor, ref: AttemptRef) {
  const { id, endpointId, eventId, subscriberId } = await reachAttempt(actor, 'manageEvents', ref);
  await transaction(async () => {
    await db().attempt.updateMany({ where: { id, endpointId }, data: { response: null } });
    await audit(actor, 'attempt.expunged', { subscriberId, targetId: id, detail: { eventId } });
  });
}
