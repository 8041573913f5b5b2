import { z } from 'zod';
import { defined, type EventType, Prisma } from '@/lib/db/client';
import { compileSchema } from '@/lib/engine/payload-schema';
import { inSlices } from '@/lib/engine/slices';
import { invalid, invalidFields, isHookwellError } from '@/lib/errors';
import { readPayload } from '@/lib/payload';
import { eventTypeName, storable, text } from '../fields';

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

function checkStorable(schema: Record<string, unknown>) {
  const source = JSON.stringify(schema, (key, value) => {
    if (storable(key) && (typeof value !== 'string' || storable(value))) return value;
    throw new Error('Remove the NUL or broken Unicode character.');
  });
  if (source.length > 256 * 1024) throw new Error('A schema may be at most 256 KiB.');
}

const schemas = z
  .record(
    z.string().regex(/^[\w.-]{1,32}$/),
    z.record(z.string(), z.unknown(), 'Expected a JSON Schema object.').superRefine(passing(checkStorable)),
    'Expected JSON Schemas by version, such as {"1": {"type": "object"}}.',
  )
  .refine((versions) => Object.keys(versions).length <= 50, 'Use at most 50 versions.');

const example = text(256 * 1024).superRefine(passing((source) => !source || readPayload(source)));

export const eventTypeFields = z.strictObject({
  description: text(10_000).optional(),
  groupName: text(256).nullish(),
  schemas: schemas.nullish().describe('JSON Schemas by version, such as {"1": {"type": "object"}}.'),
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
  const empty = schemas !== undefined && Object.keys(schemas ?? {}).length === 0;
  return defined({
    ...rest,
    groupName: groupName === '' ? null : groupName,
    example: example === '' ? null : example,
    schemas: empty ? Prisma.DbNull : (schemas as Prisma.InputJsonObject | undefined),
  });
}

export function assertCheckable({ validatePayloads, schemas }: EventType) {
  if (validatePayloads && !schemas) throw invalid('validatePayloads', 'Checking payloads needs a schema.');
}

/** Apart from the other checks of the input, because a large schema is compiled in slices. */
export async function assertCompilable({ schemas }: EventTypeFields) {
  for (const [version, schema] of Object.entries(schemas ?? {})) {
    await inSlices('saved schemas', compileSchema(schema)).catch(({ message }: Error) => {
      throw invalidFields([{ path: ['schemas', version], message }]);
    });
  }
}
