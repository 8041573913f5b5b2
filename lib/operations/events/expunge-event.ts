import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { skipEvent } from '@/lib/engine/skip';

/** Erases the payload for good. Pending deliveries are skipped, since they have nothing left to send. */
export async function expungeEvent(actor: Actor, ref: EventRef) {
  const { id, subscriberId } = await reachEvent(actor, 'manageEvents', ref);
  await transaction(async () => {
    await db().event.updateMany({ where: { id }, data: { payload: null } });
    await skipEvent(id, 'expunged');
    await audit(actor, 'event.expunged', { subscriberId, targetId: id });
  });
}
