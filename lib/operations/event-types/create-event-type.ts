import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { changesBetween } from '@/lib/audit/changes';
import { db, defined, type EventType, transaction } from '@/lib/db/client';
import { eventTypeChanged, lockEventTypes } from '@/lib/engine/event-types';
import { conflict, parse } from '@/lib/errors';
import { checkSchemas } from './check-schemas';
import { assertCheckable, columnsOf, type EventTypeFields, eventTypeInput, settingsOf } from './fields';
import { type SchemaTexts, schemaTextsOf } from './schema-texts';

export { eventTypeInput };

export const NAME_IS_ARCHIVED = 'An archived event type has this name.';

type Input = z.input<typeof eventTypeInput>;

/** Whether only a publish made the row: nobody has described it. */
const onlySeen = ({ listed, description, schemas, example }: EventType) =>
  !listed && !description && !schemas && !example;

// The SDKs cannot send `example`, `validatePayloads` or `listed`, so replacing keeps those that are absent.
const BLANK = { description: '', groupName: null, schemas: null, deprecated: false, archived: false };

/** An archived type is restored with all that is left out, since the caller may not know that it is there. */
function fieldsOver(existing: EventType | null, { schemas, ...rest }: EventTypeFields): EventTypeFields {
  if (existing?.archived) return { ...rest, archived: rest.archived ?? false, schemas: schemas ?? undefined };
  return { ...BLANK, ...defined(rest), schemas: schemas ?? null };
}

async function save(actor: Actor, input: Input, check: (existing: EventType, fields: EventTypeFields) => void) {
  authorize(actor, 'manageEventTypes');
  const { name, ...fields } = parse(eventTypeInput, input);
  async function find() {
    const existing = await db().eventType.findUnique({ where: { name } });
    if (existing) check(existing, fields);
    return existing;
  }
  const stored = await find();
  await checkSchemas(fieldsOver(stored, fields), stored);
  return transaction(async () => {
    await lockEventTypes();
    const existing = await find();
    const isNew = !existing || onlySeen(existing);
    const created = isNew || existing.archived;
    const data = { ...(isNew && { listed: true }), ...columnsOf(fieldsOver(existing, fields)), updatedAt: new Date() };
    const eventType = await db().eventType.upsert({ where: { name }, create: { name, ...data }, update: data });
    assertCheckable(eventType);
    await eventTypeChanged(existing, eventType);
    const changes = !isNew && changesBetween(settingsOf(existing), settingsOf(eventType));
    if (changes) await audit(actor, 'eventType.updated', { targetId: name, detail: { changes } });
    else if (created) await audit(actor, 'eventType.created', { targetId: name });
    return { eventType, created };
  });
}

/**
 * The name of a type that was only ever published is free to create. That of an archived type restores it, unless
 * `restore` is false or one of its schemas would be lost.
 */
export async function createEventType(actor: Actor, input: Input, { restore = true } = {}) {
  const { eventType } = await save(actor, input, (existing, { schemas }) => {
    if (!existing.archived) {
      if (!onlySeen(existing)) throw conflict('name', 'An event type has this name already.');
    } else if (!restore) {
      throw conflict('name', NAME_IS_ARCHIVED);
    } else if (schemas && losesSchema(existing, schemas)) {
      const advice = 'Restore it by setting archived to false, or delete it with expunge.';
      throw conflict('name', `${NAME_IS_ARCHIVED} Creating it like this would erase one of its schemas. ${advice}`);
    }
  });
  return eventType;
}

/** By value, since the stored keys may be in another order. */
const losesSchema = (existing: EventType, schemas: SchemaTexts) =>
  Object.entries(schemaTextsOf(existing)).some(
    ([version, source]) => !isDeepStrictEqual(JSON.parse(source), JSON.parse(schemas[version] ?? 'null')),
  );

export const upsertEventType = (actor: Actor, input: Input) => save(actor, input, () => {});
