import type { Context } from 'hono';
import { isUnavailable } from '@/lib/db/errors';
import { type ErrorCode, type HookwellError, isHookwellError } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { log } from '@/lib/log';

export const STATUSES = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  rate_limited: 429,
  unavailable: 503,
} as const satisfies Record<ErrorCode, number>;

const PLACES: unknown[] = ['path', 'query', 'header'];

function problemsOf({ message, details }: HookwellError, method: string) {
  const place = method === 'GET' || method === 'DELETE' ? 'query' : 'body';
  return (details.fields ?? [{ path: [], message }]).map(({ path, message }) => ({
    loc: (path.length > 1 && PLACES.includes(path[0]) ? path : [place, ...path]).map(String),
    msg: message,
    type: 'value_error',
  }));
}

/** The one place where an error becomes an answer. */
export function answerError(error: unknown, c: Context) {
  if (isHookwellError(error)) {
    const { code, message, details } = error;
    const wait = details.retryAfterSeconds ?? (code === 'unavailable' ? 1 : undefined);
    if (wait !== undefined) c.header('retry-after', String(wait));
    if (code === 'unauthorized') c.header('www-authenticate', 'Bearer');
    const body = code === 'invalid' ? { detail: problemsOf(error, c.req.method) } : { code, detail: message };
    return c.json(body, STATUSES[code]);
  }

  // Hookwell's own server has already given the request an id; plain `next start` has not.
  const requestId: string = c.env?.outgoing?.getHeader('x-request-id') ?? newId('req');
  const facts = { err: error, requestId, method: c.req.method, path: c.req.path };
  c.header('x-request-id', requestId);
  if (isUnavailable(error)) {
    log().warn(facts, 'The database did not answer');
    return c.json({ code: 'unavailable', detail: 'The database is not answering. Try again shortly.' }, 503, {
      'retry-after': '1',
    });
  }
  log().error(facts, 'An API call failed');
  return c.json({ code: 'internal', detail: `Hookwell failed. Its log has the reason, under ${requestId}.` }, 500);
}
