import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { installSettingsChanged } from '@/lib/engine/settings';
import { getEventType } from './get-event-type';

/** Archives the type, which then refuses publishes. `expunge` forgets it instead. Its events stay either way. */
export async function deleteEventType(actor: Actor, reference: string, { expunge = false } = {}) {
  authorize(actor, 'manageEventTypes');
  await transaction(async () => {
    await installSettingsChanged();
    const { name } = await getEventType(actor, reference);
    if (expunge) await db().eventType.delete({ where: { name } });
    else await db().eventType.update({ where: { name }, data: { archived: true, updatedAt: new Date() } });
    await audit(actor, expunge ? 'eventType.deleted' : 'eventType.archived', { targetId: name });
  });
}
