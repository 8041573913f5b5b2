import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { changesBetween } from '@/lib/audit/changes';
import { db, type EventType, transaction } from '@/lib/db/client';
import { eventTypeChanged, lockEventTypes } from '@/lib/engine/event-types';
import { parse } from '@/lib/errors';
import { type Edit, mergeEdit, stampsOf } from '../edit';
import { checkSchemas } from './check-schemas';
import { assertCheckable, columnsOf, eventTypeFields, settingsOf } from './fields';
import { getEventType } from './get-event-type';

type Input = z.input<typeof eventTypeFields>;

async function change(actor: Actor, reference: string, inputFor: (stored: EventType) => Input) {
  authorize(actor, 'manageEventTypes');
  const stored = await getEventType(actor, reference);
  await checkSchemas(parse(eventTypeFields, inputFor(stored)), stored);
  return transaction(async () => {
    await lockEventTypes();
    const before = await getEventType(actor, reference);
    const { name } = before;
    const data = { ...columnsOf(parse(eventTypeFields, inputFor(before))), updatedAt: new Date() };
    const eventType = await db().eventType.update({ where: { name }, data });
    assertCheckable(eventType);
    await eventTypeChanged(before, eventType);
    const changes = changesBetween(settingsOf(before), settingsOf(eventType));
    if (changes) await audit(actor, 'eventType.updated', { targetId: name, detail: { changes } });
    return eventType;
  });
}

/** Changes the fields that are given. */
export const updateEventType = (actor: Actor, reference: string, input: Input) => change(actor, reference, () => input);

export const eventTypeStamps = (eventType: EventType) => stampsOf(settingsOf(eventType));

/** Saves what was changed in a form. */
export const editEventType = (actor: Actor, reference: string, edit: Edit<Input>) =>
  change(actor, reference, (stored) => mergeEdit(edit, settingsOf(stored)));
