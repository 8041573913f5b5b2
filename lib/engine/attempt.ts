import { config } from '@/lib/config';
import { isHookwellError } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { log } from '@/lib/log';
import { once } from '@/lib/once';
import { type Cause, shownDetail } from '@/lib/outbound/causes';
import { createClient } from '@/lib/outbound/client';
import { noResponse } from '@/lib/outbound/exchange';
import { MASK } from './credentials';
import type { Job } from './job';
import { headerLines, signedRequest } from './request';

export interface Attempt {
  id: string;
  url: string;
  requestHeaders: string;
  statusCode: number;
  response: string;
  durationMs: number;
  cause: Cause | null;
  detail: string | null;
  retryAfterMs: number | null;
}

export const client = once('client', () => {
  const { ALLOWED_SUBNETS, ALLOW_HTTP, OUTBOUND_PROXY } = config();
  return createClient({ allowedSubnets: ALLOWED_SUBNETS, allowHttp: ALLOW_HTTP, proxy: OUTBOUND_PROXY });
});

/** PostgreSQL's text cannot hold a NUL, and the log must not hold a credential. */
function loggable(text: string, hidden: string[]) {
  return hidden.reduce((rest, value) => rest.replaceAll(value, MASK), text.replaceAll('\0', '\uFFFD'));
}

function prepare({ endpoint, event, newestOnly, cutAt }: Job) {
  const { url, headers, body } = signedRequest(endpoint, event, newestOnly);
  const { headers: stored, hidden } = endpoint.secrets();
  const lines = headerLines(headers);
  for (const [name, value] of stored) {
    headers.push(name, value);
    lines.push(`${name}: ${MASK}`);
  }
  // Some firewalls refuse a request without it.
  if (!lines.some((line) => line.startsWith('accept:'))) {
    headers.push('accept', '*/*');
    lines.push('accept: */*');
  }
  const timeoutMs = cutAt ? Math.max(1, Math.min(endpoint.timeoutMs, cutAt - Date.now())) : endpoint.timeoutMs;
  const outcome = client().post({ url, headers, body, timeoutMs });
  return { url, requestHeaders: lines.join('\n'), hidden, outcome };
}

/** Signs and sends one request, be it scheduled, a resend or a test. It never throws and stores nothing. */
export async function attempt(job: Job): Promise<Attempt> {
  const id = newId('atmpt');
  let request;
  try {
    request = prepare(job);
  } catch (err) {
    log().error({ err, endpointId: job.endpoint.id }, 'A request could not be prepared');
    const detail = isHookwellError(err) ? err.message : 'SIGNING';
    request = { url: job.endpoint.url, requestHeaders: '', hidden: [], outcome: noResponse('internal', detail) };
  }
  const { url, requestHeaders, hidden } = request;
  const { statusCode, body, durationMs, cause, detail, retryAfterMs } = await request.outcome;
  if (cause === 'blocked') log().debug({ endpointId: job.endpoint.id, address: detail }, 'An address was blocked');
  return {
    id,
    url,
    requestHeaders,
    statusCode,
    response: loggable(body.toString(), hidden),
    durationMs,
    cause,
    detail: detail && shownDetail(cause, loggable(detail, hidden)),
    retryAfterMs,
  };
}
