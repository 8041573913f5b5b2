import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { settingsChanged } from '@/lib/engine/settings';
import { reachCustomer } from './get-subscriber';

/** Sending and access end now, and the uid is free again. A background job then erases the data. */
export async function deleteSubscriber(actor: Actor, reference: string) {
  const { id, name, uid } = await reachCustomer(actor, 'manageSubscribers', reference);
  await transaction(async () => {
    await settingsChanged(id);
    await db().subscriber.updateMany({ where: { id }, data: { deletedAt: new Date(), uid: null } });
    const where = { subscriberId: id };
    await db().portalToken.deleteMany({ where });
    await db().membership.deleteMany({ where });
    await db().invitation.deleteMany({ where });
    await audit(actor, 'subscriber.deleted', { subscriberId: id, targetId: id, detail: { name, uid } });
  });
}
