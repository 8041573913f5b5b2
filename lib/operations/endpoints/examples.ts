import type { EventType } from '@/lib/db/client';
import { newestSchema } from '@/lib/engine/payload-schema';

/** An event type's example payloads as JSON text: its own, then those in its newest schema. */
export function examplesOf({ example, schemas }: Pick<EventType, 'example' | 'schemas'>): string[] {
  const { examples } = (newestSchema(schemas) ?? {}) as { examples?: unknown };
  const inSchema = Array.isArray(examples) ? examples.map((payload) => JSON.stringify(payload)) : [];
  return example ? [example, ...inSchema] : inSchema;
}
