import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { eventTypeChanged, lockEventTypes } from '@/lib/engine/event-types';
import { parse } from '@/lib/errors';
import { assertCheckable, assertCompilable, columnsOf, eventTypeFields } from './fields';
import { getEventType } from './get-event-type';

export const updateEventTypeInput = eventTypeFields;

/** Changes the fields that are given. */
export async function updateEventType(actor: Actor, reference: string, input: z.input<typeof updateEventTypeInput>) {
  authorize(actor, 'manageEventTypes');
  const fields = parse(updateEventTypeInput, input);
  await assertCompilable(fields);
  const changes = columnsOf(fields);
  return transaction(async () => {
    await lockEventTypes();
    const before = await getEventType(actor, reference);
    const { name } = before;
    const eventType = await db().eventType.update({ where: { name }, data: { ...changes, updatedAt: new Date() } });
    assertCheckable(eventType);
    await eventTypeChanged(before, eventType);
    await audit(actor, 'eventType.updated', { targetId: name, detail: { fields: Object.keys(changes) } });
    return eventType;
  });
}
