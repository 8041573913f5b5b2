import { afterAll, beforeAll, expect, test } from 'vitest';
import { api } from '@/lib/api/app';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';
import { bearer, documentChecker, newApiKey, ok, unique, useHookwell } from './fixtures';

const hookwell = useHookwell({ env: { RETRY_SCHEDULE: '1h' } });

// From the router itself, so that a new route is walked without anyone remembering to list it.
const ROUTES = [...new Set(api.routes.map(({ method, path }) => `${method} ${path.replace('/api/v1', '')}`))];
const OPEN = ['GET /health', 'GET /health/worker', 'GET /openapi.json'];
const PUBLISH = ['POST /app/:app/msg', 'POST /batch/msg'];
const LOG_OUT = 'POST /auth/logout';
const GUARDED = ROUTES.filter((route) => !OPEN.includes(route));

let receiver, mine, theirs;

/** A subscriber with one of everything. Its one delivery has failed once, and holds its endpoint's line. */
async function newWorld() {
  const post = (path, body) => ok(hookwell.api('POST', path, body));
  const { id: app } = await post('/app', { name: 'Acme' });
  const { name } = await post('/event-type', { name: unique('type') });
  const { id: endpoint } = await post(`/app/${app}/endpoint`, { url: receiver.url, ordered: true });
  const { id: operational } = await post('/operational-webhook/endpoint', { url: receiver.url, disabled: true });
  const { id: task } = await post(`/app/${app}/endpoint/${endpoint}/recover`, { since: new Date() });
  const { id: msg } = await post(`/app/${app}/msg`, { eventType: name, payload: {} });
  const { id: attempt } = await until(
    'the attempt',
    async () => (await ok(hookwell.api('GET', `/app/${app}/attempt/msg/${msg}`))).data[0],
  );
  return { app, name, endpoint, operational, task, msg, attempt };
}

/** A request that an API key would get through. */
function requestOf(route, ids) {
  const [method, template] = route.split(' ');
  const endpoint = template.startsWith('/operational-webhook') ? ids.operational : ids.endpoint;
  const path = template.replace(/:(\w+)/g, (_, name) => ({ ...ids, endpoint })[name]);
  const filter = { subscriber: ids.app, endpoint };
  if (method === 'GET') return [method, path.startsWith('/failure') ? `${path}?${new URLSearchParams(filter)}` : path];
  const event = { eventType: ids.name, payload: {} };
  const bodies = [
    [/\/app(\/:app)?$/, { name: 'Changed' }],
    [/POST .*\/endpoint$|\/endpoint\/:endpoint$/, { url: `${receiver.url}changed` }],
    [/\/headers$/, { headers: { 'x-changed': '1' } }],
    [/\/(recover|replay-missing|bulk-replay)$/, { since: new Date(0) }],
    [/\/event-type$/, { name: unique('type') }],
    [/\/batch\/msg$/, { messages: [{ app: ids.app, ...event }] }],
    [/\/msg$/, event],
    [/\/(recovery|count|dismiss)$/, { filter }],
    [/\/sending$/, { paused: false }],
  ];
  return [method, path, bodies.find(([pattern]) => pattern.test(route))?.[1]];
}

function call(route, ids, token) {
  const [method, path, body] = requestOf(route, ids);
  return hookwell.api(method, path, body, token === undefined ? { authorization: '' } : bearer(token));
}

const portalToken = async ({ app }, fields = {}) =>
  (await ok(hookwell.api('POST', `/auth/app-portal-access/${app}`, fields))).token;

const TABLES = [
  'subscriber',
  'endpoint',
  'event_type',
  'event',
  'delivery',
  'attempt',
  'recovery',
  'portal_token',
  'audit_entry',
];
const snapshot = () =>
  Promise.all(TABLES.map((table) => hookwell.sql(`select t::text from hookwell.${table} t order by 1`)));

/** Each route must answer with one of `statuses`, and none may change anything. */
async function expectRefused(routes, ids, token, statuses) {
  expect(routes.length).toBeGreaterThan(0);
  const before = await snapshot();
  const wrong = [];
  for (const route of routes) {
    const { status, text } = await call(route, ids, token);
    if (!statuses.includes(status)) wrong.push(`${route}: ${status} ${text}`);
  }
  expect(wrong).toEqual([]);
  expect(await snapshot()).toEqual(before);
}

const except = (routes, ...patterns) =>
  routes.filter(
    (route) => !patterns.flat().some((pattern) => (pattern.test ? pattern.test(route) : pattern === route)),
  );

beforeAll(async () => {
  receiver = await startReceiver(400);
  [mine, theirs] = [await newWorld(), await newWorld()];
  const running = async () => (await ok(hookwell.api('GET', '/background-task?status=running'))).data.length;
  await until('the recoveries to finish', async () => (await running()) === 0);
});
afterAll(() => receiver.stop());

test('no key, an unknown key and a revoked key reach nothing', async () => {
  const key = await newApiKey(hookwell, 'full');
  await ok(call('GET /app', mine, key.token));
  await key.revoke();
  for (const token of [undefined, 'hwk_unknown', 'hwp_unknown', key.token])
    await expectRefused(GUARDED, mine, token, [401]);
});

test('a publish-only key can only publish', async () => {
  const { token } = await newApiKey(hookwell, 'publish');
  await expectRefused(except(GUARDED, PUBLISH), mine, token, [403]);
});

test("a portal token finds another subscriber's things as it finds unknown ones", async () => {
  const token = await portalToken(mine);
  const named = except(GUARDED, PUBLISH).filter((route) => /:app|:task|\/failure|\/recovery/.test(route));
  await expectRefused(except(named, 'PUT /app/:app'), theirs, token, [404]);
  const unknown = Object.fromEntries(Object.entries(theirs).map(([name, id]) => [name, `${id}0`]));
  for (const route of [...named, ...PUBLISH]) {
    expect((await call(route, theirs, token)).text, route).toBe((await call(route, unknown, token)).text);
  }
});

test("a portal token cannot use another's ids under its own subscriber", async () => {
  const token = await portalToken(mine);
  for (const name of ['endpoint', 'msg', 'attempt', 'task']) {
    const routes = except(GUARDED, /operational/).filter((route) => route.includes(`:${name}`));
    const ids = { ...mine, [name]: theirs[name] };
    // Erasing and cancelling are refused to any portal token, so the API key walks these too.
    await expectRefused(except(routes, /\/content$|:msg\/cancel$/), ids, token, [404]);
    if (name !== 'task') await expectRefused(routes, ids, hookwell.apiKey, [404]);
  }
  await expectRefused(
    GUARDED.filter((route) => /\/failure|\/recovery(\/count)?$/.test(route)),
    { ...mine, endpoint: theirs.endpoint },
    token,
    [403, 404],
  );
});

test("a portal token's lists hold only its own things", async () => {
  const token = bearer(await portalToken(mine));
  for (const path of ['/failure', '/failure/export', '/background-task']) {
    const { text } = await hookwell.api('GET', path, undefined, token);
    expect(text, path).toContain(mine.app);
    expect(text, path).not.toContain(theirs.app);
  }
  expect(await ok(hookwell.api('POST', '/recovery/count', { filter: {} }, token))).toMatchObject({ total: 1 });
});

test("a portal token does none of the publisher's work", async () => {
  const own = [
    /^GET \/app\/:app/,
    /\/app\/:app\/endpoint/,
    /\/(resend|skip)$/,
    /^GET \/(event-type|failure|background)/,
    /\/recovery/,
  ];
  await expectRefused(except(GUARDED, own, LOG_OUT), mine, await portalToken(mine), [403, 404]);
});

test('a read-only token changes nothing and sees no secret', async () => {
  const routes = except(GUARDED, LOG_OUT).filter((route) => !route.startsWith('GET') || route.endsWith('/secret'));
  await expectRefused(except(routes, /operational/), mine, await portalToken(mine, { readOnly: true }), [403]);
});

test('the owner of operational webhooks is no subscriber', async () => {
  const routes = GUARDED.filter((route) => /\/app\/:app$|\/auth\/app/.test(route));
  await expectRefused(routes, { ...mine, app: SYSTEM_SUBSCRIBER_ID }, hookwell.apiKey, [404]);
  expect((await hookwell.api('GET', '/app')).text).not.toContain(SYSTEM_SUBSCRIBER_ID);
});

test('the same requests all succeed with the right key, and answer as the OpenAPI document says', async () => {
  const check = await documentChecker(hookwell);
  const { token: full } = await newApiKey(hookwell, 'full');
  const { token: publishOnly } = await newApiKey(hookwell, 'publish');
  const shared = await newWorld();
  for (const route of except(ROUTES, 'GET /openapi.json')) {
    const ids = /^DELETE|\/(skip|cancel)$/.test(route) ? await newWorld() : shared;
    const token = route === LOG_OUT ? await portalToken(ids) : PUBLISH.includes(route) ? publishOnly : full;
    const { status, text } = await call(route, ids, token);
    expect(status, `${route}: ${text}`).toBeLessThan(300);
    const [method, path] = requestOf(route, ids);
    check(method, `/api/v1${path}`, status, text);
  }
  const { paths } = await ok(hookwell.api('GET', '/openapi.json'));
  expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(ROUTES.length - 1);
});
