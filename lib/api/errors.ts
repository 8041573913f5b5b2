import { whyUnavailable } from '@/lib/db/errors';
import { type ErrorCode, type HookwellError, isHookwellError } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { log } from '@/lib/log';
import type { Answer } from './answer';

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

interface Call {
  method: string;
  path: string;
  /** Hookwell's own server has already given the request an id; plain `next start` has not. */
  requestId?: string;
}

/** The one place where an error becomes an answer. */
export function answerError(error: unknown, { method, path, requestId = newId('req') }: Call): Answer {
  const headers: Record<string, string> = { 'x-request-id': requestId };
  const answer = (status: number, body: object) => ({ status, headers, json: JSON.stringify(body) });

  if (isHookwellError(error)) {
    const { code, message, details } = error;
    const wait = details.retryAfterSeconds ?? (code === 'unavailable' ? 1 : undefined);
    if (wait !== undefined) headers['retry-after'] = String(wait);
    if (code === 'unauthorized') headers['www-authenticate'] = 'Bearer';
    return answer(
      STATUSES[code],
      code === 'invalid' ? { detail: problemsOf(error, method) } : { code, detail: message },
    );
  }

  const facts = { err: error, requestId, method, path };
  const outage = whyUnavailable(error);
  if (outage) {
    log().warn(facts, outage);
    headers['retry-after'] = '1';
    return answer(503, { code: 'unavailable', detail: `${outage} Try again shortly.` });
  }
  log().error(facts, 'An API call failed');
  return answer(500, { code: 'internal', detail: `Hookwell failed. Its log has the reason, under ${requestId}.` });
}
