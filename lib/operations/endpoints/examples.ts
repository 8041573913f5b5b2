import type { EventType } from '@/lib/db/client';
import { compileSchema } from '@/lib/engine/payload-schema';
import { inSlices } from '@/lib/engine/slices';
import { elementTexts, memberSpan } from '@/lib/json-source';
import { schemaTextsOf, versionsOf, type WithSchemas } from '../event-types/schema-texts';

type WithExamples = WithSchemas & Pick<EventType, 'example'>;

const MAX_EXAMPLES = 100;

/** A schema's `examples`, as JSON text. */
export function examplesIn(schema = '{}') {
  const span = memberSpan(schema, 'examples');
  return span && schema[span[0]] === '[' ? elementTexts(schema.slice(...span), MAX_EXAMPLES) : [];
}

/** Compiles a schema, and gives a function that says how an example breaks it, if it does. */
export async function exampleChecker(schema: string) {
  const check = await inSlices('saved schemas', compileSchema(JSON.parse(schema)));
  return async (example: string) =>
    (await inSlices('saved schemas', check(JSON.parse(example), example.length)))?.message;
}

/** A version's example payloads as JSON text. The type's own example belongs to the newest version, and comes first. */
export function examplesOf(eventType: WithExamples, version?: string): string[] {
  const schemas = schemaTextsOf(eventType);
  const newest = versionsOf(schemas).at(-1) ?? '';
  const inSchema = examplesIn(schemas[version ?? newest]);
  return eventType.example && (version ?? newest) === newest ? [eventType.example, ...inSchema] : inSchema;
}

/** `examplesOf`, without those that break their schema. Saving refuses such an example, but one may be stored already. */
export async function validExamplesOf(eventType: WithExamples, version?: string) {
  const examples = examplesOf(eventType, version);
  const schemas = schemaTextsOf(eventType);
  const schema = schemas[version ?? versionsOf(schemas).at(-1) ?? ''];
  // A schema that does not compile says nothing about an example.
  const misfitOf = schema && examples.length > 0 && (await exampleChecker(schema).catch(() => undefined));
  if (!misfitOf) return examples;
  const misfits = await Promise.all(examples.map(misfitOf));
  return examples.filter((_, index) => !misfits[index]);
}
