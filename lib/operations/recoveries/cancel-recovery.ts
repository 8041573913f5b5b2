import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { afterCommit, db, transaction } from '@/lib/db/client';
import { wakeJob } from '@/lib/engine/wake';
import { advanceRecovery } from './advance';
import { reachRecovery } from './get-recovery';
import { readRecovery } from './rows';

/** Returns the unsent deliveries to their former state. A recovery that has ended stays as it is. */
export async function cancelRecovery(actor: Actor, reference: string) {
  const { id, subscriberId } = await reachRecovery(actor, 'resend', reference);
  await transaction(async () => {
    const { count } = await db().recovery.updateMany({
      where: { id, status: { in: ['queueing', 'sending'] } },
      data: { status: 'cancelling', updatedAt: new Date() },
    });
    if (count === 0) return;
    await audit(actor, 'recovery.cancelled', { subscriberId, targetId: id });
    await afterCommit(async () => {
      wakeJob('recoveries');
      // The first page is taken back here, so that a small recovery has ended by the time of the answer.
      await advanceRecovery(id);
    });
  });
  return readRecovery(actor, id);
}
