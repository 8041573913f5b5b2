import type { FieldError } from '@/lib/errors';
import type { JsonObject } from './json-values';
import { compile } from './schema/compile';
import { type Draft, draftOf, META_SCHEMAS } from './schema/documents';
import { type Misfit, type Schema, verdictOf } from './schema/judge';
import { TooCostly } from './schema/pattern';
import type { Work } from './slices';

export type PayloadCheck = (payload: unknown, bytes: number) => Work<FieldError | undefined>;

/** Far above what an ordinary schema takes. It holds any other to time that is linear in the payload. */
const maxSteps = (bytes: number) => 5_000_000 + 500 * bytes;

const metaSchemas: Partial<Record<Draft, Schema>> = {};

function locate(misfit: Misfit): FieldError {
  const path = [];
  for (; typeof misfit !== 'string'; misfit = misfit.misfit) path.push(misfit.at);
  return { path, message: misfit };
}

/** A place in a payload as code would write it, such as `lines[0].total`. */
function placeOf(path: FieldError['path']) {
  const place = path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth ? `.${step}` : step));
  return path.length ? `“${place.join('')}”` : 'the payload';
}

/** Compiles a JSON Schema (draft 7 unless its `$schema` says 2019-09 or 2020-12), or throws what is wrong with it. */
export function* compileSchema(source: object): Work<PayloadCheck> {
  const draft = draftOf(source as JsonObject);
  const flaw = yield* verdictOf((metaSchemas[draft] ??= yield* compile({ $ref: META_SCHEMAS[draft] })), source);
  if (flaw) {
    const { path, message } = locate(flaw);
    throw new Error(`The schema is invalid: #/${path.join('/')} ${message}.`);
  }
  const schema = yield* compile(source as JsonObject);
  return function* (payload, bytes) {
    try {
      const misfit = yield* verdictOf(schema, payload, maxSteps(bytes));
      if (!misfit) return undefined;
      const { path, message } = locate(misfit);
      return { path: ['payload', ...path], message: `By the event type's schema, ${placeOf(path)} ${message}.` };
    } catch (error) {
      if (error instanceof TooCostly) return { path: ['payload'], message: error.message };
      throw error;
    }
  };
}

/** An event type's schemas are keyed by version. */
export function newestSchema(schemas: unknown): object | undefined {
  const versions = Object.entries((schemas ?? {}) as Record<string, object>);
  return versions.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).at(-1)?.[1];
}
