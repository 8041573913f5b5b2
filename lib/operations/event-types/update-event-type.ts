import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { installSettingsChanged } from '@/lib/engine/settings';
import { parse } from '@/lib/errors';
import { assertCheckable, columnsOf, eventTypeFields } from './fields';
import { getEventType } from './get-event-type';

export const updateEventTypeInput = eventTypeFields;

/** Changes the fields that are given. */
export async function updateEventType(actor: Actor, reference: string, input: z.input<typeof updateEventTypeInput>) {
  authorize(actor, 'manageEventTypes');
  const changes = columnsOf(parse(updateEventTypeInput, input));
  return transaction(async () => {
    await installSettingsChanged();
    const { name } = await getEventType(actor, reference);
    const eventType = await db().eventType.update({ where: { name }, data: { ...changes, updatedAt: new Date() } });
    assertCheckable(eventType);
    await audit(actor, 'eventType.updated', { targetId: name, detail: { fields: Object.keys(changes) } });
    return eventType;
  });
}
