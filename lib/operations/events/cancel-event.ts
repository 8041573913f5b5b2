import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { skipEvent } from '@/lib/engine/skip';

/** Skips the event's pending deliveries, and keeps it out of every later resend and recovery. */
export async function cancelEvent(actor: Actor, ref: EventRef) {
  const { id, subscriberId } = await reachEvent(actor, 'manageEvents', ref);
  await transaction(async () => {
    const { count } = await db().event.updateMany({
      where: { id, cancelledAt: null },
      data: { cancelledAt: new Date() },
    });
    if (count === 0) return;
    await skipEvent(id, 'cancelled');
    await audit(actor, 'event.cancelled', { subscriberId, targetId: id });
  });
}
