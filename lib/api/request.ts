import type { HonoRequest } from 'hono';
import { z } from 'zod';
import { HookwellError, invalidFields, isHookwellError, parse } from '@/lib/errors';
import { storable } from '@/lib/operations/fields';

const NO_QUERY = z.strictObject({});
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readParams(request: HonoRequest) {
  const params: Record<string, string> = request.param();
  const broken = Object.keys(params).find((name) => !storable(params[name]!));
  if (broken) throw invalidFields([{ path: ['path', broken], message: 'Remove the NUL character.' }]);
  return params;
}

/** An empty parameter counts as absent, and a repeated one as a comma-separated list. */
export function readQuery(query: string, schema: z.ZodObject = NO_QUERY) {
  const params = new URLSearchParams(query);
  const given = [...new Set(params.keys())].map((name) => [name, params.getAll(name).join(',').trim()]);
  try {
    return parse(schema, Object.fromEntries(given.filter(([, value]) => value)));
  } catch (error) {
    if (!isHookwellError(error)) throw error;
    throw invalidFields(error.details.fields!.map(({ path, message }) => ({ path: ['query', ...path], message })));
  }
}

/** No body counts as an empty object. */
export function readBody(bytes: Uint8Array) {
  let source: string, body: unknown;
  try {
    source = utf8.decode(bytes).trim() || '{}';
    body = JSON.parse(source);
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new HookwellError('invalid', 'The body is not JSON in UTF-8.');
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new HookwellError('invalid', 'The body must be a JSON object.');
  }
  return { source, body };
}
