import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Actor } from '@/lib/access/actor';
import { clientGone } from '@/lib/access/turns';
import { HookwellError, isHookwellError } from '@/lib/errors';
import { runOnce } from '@/lib/operations/idempotency/run-once';
import { authenticate, portalCaller } from './authenticate';
import { answerInTurn } from './in-turn';
import { toJson } from './json';
import { readBody, readParams, readQuery } from './request';
import { type Route, statusesOf } from './route';
import { brokenOff } from './upload';

/** The caller of an open route: it holds no permission. */
const NOBODY: Actor = { kind: 'member', id: 'nobody', label: 'Nobody', roles: {} };

const limitBody = bodyLimit({
  maxSize: 1024 * 1024,
  onError() {
    throw new HookwellError('too_large', 'The body is larger than 1 MiB.');
  },
});

async function bytesOf(c: Context, route: Route) {
  if (route.method === 'GET' || route.method === 'DELETE') return new Uint8Array();
  try {
    await limitBody(c, async () => {});
    return new Uint8Array(await c.req.arrayBuffer());
  } catch (error) {
    throw isHookwellError(error) ? error : brokenOff();
  }
}

/** What every call goes through: the key, the input, idempotency and the answer. */
async function answerCall(c: Context, route: Route, received?: Uint8Array) {
  const actor = route.open ? NOBODY : await authenticate(c.req.header('authorization'));
  const params = readParams(c.req);
  // Health checkers add parameters of their own.
  const query = route.open ? {} : readQuery(new URL(c.req.url).search, route.query);
  const bytes = received ?? (await bytesOf(c, route));
  if (c.req.raw.signal.aborted) throw clientGone();

  let status = statusesOf(route)[0]!;
  const call = { actor, params, query, ...readBody(bytes), setStatus: (chosen: number) => void (status = chosen) };
  if (route.produces) return (await route.run!(call, undefined)) as Response;

  const prepare = async () => route.prepare?.(call);
  async function run(prepared: unknown) {
    const answer = await route.run!(call, prepared);
    return { status, text: route.answer ? toJson(answer) : null };
  }
  const key = route.method === 'POST' && c.req.header('idempotency-key');
  const content = () => Buffer.concat([Buffer.from(JSON.stringify(query)), bytes]);
  const answer = await (key
    ? runOnce(actor, { method: 'POST', path: c.req.path, key, content: content() }, prepare, run)
    : prepare().then(run));
  const headers = { 'cache-control': 'no-store', ...(answer.text && { 'content-type': 'application/json' }) };
  return new Response(answer.text, { status: answer.status, headers });
}

export async function serve(c: Context, route: Route) {
  const caller = !route.open && (await portalCaller(c.req.header('authorization')));
  if (!caller) return answerCall(c, route);
  let received: Uint8Array;
  return answerInTurn(c, caller, {
    download: Boolean(route.produces) && c.req.method !== 'HEAD',
    receive: async () => (received = await bytesOf(c, route)),
    answer: () => answerCall(c, route, received),
  });
}
