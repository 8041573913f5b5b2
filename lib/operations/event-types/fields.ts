import { z } from 'zod';
import { defined, type EventType, Prisma } from '@/lib/db/client';
import { isObject } from '@/lib/engine/json-values';
import { invalid, isHookwellError } from '@/lib/errors';
import { readPayload } from '@/lib/payload';
import { eventTypeName, storable, text } from '../fields';
import { compact, joinVersions, schemaTextsOf } from './schema-texts';

/** Turns what `check` throws into an issue of the field. */
const passing =
  <Value>(check: (value: Value) => unknown) =>
  (value: Value, context: z.RefinementCtx) => {
    try {
      check(value);
    } catch (error) {
      context.addIssue((isHookwellError(error) && error.details.fields?.[0]?.message) || (error as Error).message);
    }
  };

export const MAX_VERSIONS = 50;

function checkStorable(schema: unknown) {
  if (!isObject(schema)) throw new Error('Expected a JSON Schema object.');
  const source = JSON.stringify(schema, (key, value) => {
    if (storable(key) && (typeof value !== 'string' || storable(value))) return value;
    throw new Error('Remove the NUL or broken Unicode character.');
  });
  if (source.length > 256 * 1024) throw new Error('A schema may be at most 256 KiB.');
}

/** An object or JSON text. It is kept as text. */
const schema = z.unknown().transform((given, context) => {
  try {
    checkStorable(typeof given === 'string' ? JSON.parse(given) : given);
    return typeof given === 'string' ? compact(given) : JSON.stringify(given);
  } catch (error) {
    context.addIssue((error instanceof SyntaxError ? 'This is not JSON: ' : '') + (error as Error).message);
    return z.NEVER;
  }
});

const schemas = z
  .record(
    z.string().regex(/^[\w.-]{1,32}$/),
    schema,
    'Expected JSON Schemas by version, such as {"1": {"type": "object"}}.',
  )
  .refine((versions) => Object.keys(versions).length <= MAX_VERSIONS, `Use at most ${MAX_VERSIONS} versions.`);

const example = text(256 * 1024).superRefine(passing((source) => !source || readPayload(source)));

export const eventTypeFields = z.strictObject({
  description: text(10_000).optional(),
  groupName: text(256).nullish(),
  schemas: schemas.nullish(),
  /** JSON text. */
  example: example.nullish(),
  validatePayloads: z.boolean().optional().describe('Refuses a publish whose payload breaks the newest schema.'),
  listed: z.boolean().optional().describe("Whether it is in the subscribers' catalog."),
  deprecated: z.boolean().optional(),
  archived: z.boolean().optional().describe('An archived type refuses publishes.'),
});

export const eventTypeInput = z.strictObject({ name: eventTypeName, ...eventTypeFields.shape });

export type EventTypeFields = z.output<typeof eventTypeFields>;

export function columnsOf({ schemas, groupName, example, ...rest }: EventTypeFields) {
  const schemasSource = schemas === undefined ? undefined : joinVersions(schemas ?? {});
  return defined({
    ...rest,
    groupName: groupName === '' ? null : groupName,
    example: example === '' ? null : example,
    schemasSource,
    schemas: schemasSource === null ? Prisma.DbNull : schemasSource && JSON.parse(schemasSource),
  });
}

/** What an edit can change. */
export function settingsOf(eventType: EventType) {
  const { name, schemasSource, createdAt, updatedAt, ...settings } = eventType;
  return { ...settings, schemas: schemaTextsOf(eventType) };
}

export function assertCheckable({ validatePayloads, schemas }: EventType) {
  if (validatePayloads && !schemas) throw invalid('validatePayloads', 'Checking payloads needs a schema.');
}
