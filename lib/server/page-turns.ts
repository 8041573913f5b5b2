import type { IncomingMessage, ServerResponse } from 'node:http';
import { NextRequest } from 'next/server.js';
import { actorOfCredentials, credentialsIn } from '@/app/_lib/credentials';
import { addressIn, subscriberAt } from '@/app/_lib/portal-address';
import { callerOf, joinLine } from '@/lib/access/turns';
import { STATUSES } from '@/lib/api/errors';
import { whenOver } from '@/lib/api/in-turn';
import { isHookwellError } from '@/lib/errors';

async function findCaller({ headers: { cookie } }: IncomingMessage, path: string) {
  if (!cookie || path.startsWith('/_next/static/')) return undefined;
  // Read by Next's own parser, so that the page cannot see another caller than this does.
  const credentials = credentialsIn(new NextRequest('http://local', { headers: { cookie } }).cookies, path);
  const asked = subscriberAt(addressIn(path) ?? '');
  // While the database is away, the page itself says so.
  return callerOf(JSON.stringify(credentials), () => actorOfCredentials(credentials), asked).catch(() => undefined);
}

/** Serves a member's or a portal link's page, action or export in its subscriber's turn, and anyone else's at once. */
export async function serveInTurn(request: IncomingMessage, response: ServerResponse, serve: () => Promise<unknown>) {
  const gone = new AbortController();
  whenOver(response, () => gone.abort());
  const path = URL.parse(request.url!, 'http://local')?.pathname ?? '';
  const caller = await findCaller(request, path);
  if (!caller) return gone.signal.aborted ? undefined : serve();
  try {
    const { inTurn, leave } = await joinLine(caller, gone.signal, path.endsWith('/export'));
    whenOver(response, leave);
    await inTurn(serve);
  } catch (error) {
    if (!isHookwellError(error)) throw error;
    const headers = {
      'content-type': 'text/plain; charset=utf-8',
      'retry-after': String(error.details.retryAfterSeconds ?? 1),
    };
    response.writeHead(STATUSES[error.code], headers).end(error.message);
  }
}
