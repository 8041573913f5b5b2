import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, type EventType, transaction } from '@/lib/db/client';
import { eventTypeChanged, lockEventTypes } from '@/lib/engine/event-types';
import { conflict, parse } from '@/lib/errors';
import { assertCheckable, assertCompilable, columnsOf, eventTypeInput } from './fields';

export { eventTypeInput };

type Input = z.input<typeof eventTypeInput>;

/** Whether only a publish made the row: nobody has described it. */
const onlySeen = ({ listed, description, schemas, example }: EventType) =>
  !listed && !description && !schemas && !example;

const BLANK = { description: '', groupName: null, schemas: null, deprecated: false, archived: false };

async function save(actor: Actor, input: Input, check: (existing: EventType) => void) {
  authorize(actor, 'manageEventTypes');
  const { name, ...fields } = parse(eventTypeInput, input);
  await assertCompilable(fields);
  return transaction(async () => {
    await lockEventTypes();
    const existing = await db().eventType.findUnique({ where: { name } });
    if (existing) check(existing);
    const created = !existing || existing.archived || onlySeen(existing);
    // The SDKs cannot send `example`, `validatePayloads` or `listed`, so replacing keeps those that are absent.
    const data = { ...columnsOf(BLANK), ...(created && { listed: true }), ...columnsOf(fields), updatedAt: new Date() };
    const eventType = await db().eventType.upsert({ where: { name }, create: { name, ...data }, update: data });
    assertCheckable(eventType);
    await eventTypeChanged(existing, eventType);
    await audit(actor, created ? 'eventType.created' : 'eventType.updated', { targetId: name });
    return { eventType, created };
  });
}

/** The name of an archived type, or of one that was only ever published, is free to create. */
export async function createEventType(actor: Actor, input: Input) {
  const { eventType } = await save(actor, input, (existing) => {
    if (!existing.archived && !onlySeen(existing)) throw conflict('name', 'An event type has this name already.');
  });
  return eventType;
}

export const upsertEventType = (actor: Actor, input: Input) => save(actor, input, () => {});
