import { expect, test } from 'vitest';
import { until } from '../support/until';
import { bearer, newSubscriber, ok, refusedAt, unique, useHookwell, useReceiver } from './fixtures';

// A key puts a POST in a transaction, in which a stray query would wait for ever on the embedded database.
const hookwell = useHookwell({ embedded: true, env: { RETRY_SCHEDULE: 'none' } });
const api = (method, path, body = undefined, headers = {}) =>
  hookwell.api(method, path, body, { 'idempotency-key': unique('key'), ...headers });

async function setUp(respond, fields = {}) {
  const receiver = await useReceiver(respond);
  const app = await newSubscriber(hookwell);
  const { id } = await ok(api('POST', `${app}/endpoint`, { url: receiver.url, ...fields }));
  const publish = (payload = {}) => ok(api('POST', `${app}/msg`, { eventType: 'order.placed', payload }));
  return { receiver, app, endpoint: `${app}/endpoint/${id}`, subscriber: app.split('/')[2], publish };
}

const metric = async (name) =>
  Number(new RegExp(`^hookwell_${name} (.+)$`, 'm').exec((await api('GET', '/metrics')).text)[1]);

test('pausing all sending holds deliveries, a cancelled event never goes, and metrics follow', async () => {
  const { receiver, app, endpoint, publish } = await setUp();
  expect(await ok(api('PUT', '/sending', { paused: true }))).toMatchObject({ paused: true });
  const [wrong, right] = [await publish(), await publish()];
  expect([await metric('queue_depth'), await metric('events_accepted_total'), await metric('sending_paused')]).toEqual([
    2, 2, 1,
  ]);
  await ok(api('POST', `${app}/msg/${wrong.id}/cancel`));
  expect(receiver.requests).toEqual([]);

  await ok(api('PUT', '/sending', { paused: false }));
  await until('the queue to empty', async () => (await metric('queue_depth')) === 0);
  expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual([right.id]);
  expect(await ok(api('GET', `${endpoint}/stats`))).toMatchObject({ success: 1, canceled: 1 });
  expect(await metric('attempts_succeeded_total')).toBe(1);
});

test("an endpoint keeps Hookwell's own settings, also when an SDK replaces it", async () => {
  const settings = {
    signatureScheme: 'ed25519',
    contentType: 'form',
    retrySchedule: '1m,1h',
    timeoutSeconds: 3,
    ordered: true,
    payloadFilter: { total: { $gt: 10 } },
  };
  const { receiver, endpoint, publish } = await setUp(200, settings);
  expect(await ok(api('PUT', endpoint, { url: receiver.url }))).toMatchObject(settings);
  expect((await ok(api('GET', `${endpoint}/secret`))).key).toMatch(/^whpk_/);
  expect([(await publish({ total: 5 })).endpointCount, (await publish({ total: 50 })).endpointCount]).toEqual([0, 1]);
  const [{ body }] = await receiver.waitFor(1);
  expect(new URLSearchParams(`${body}`).get('payload')).toBe('{"total":50}');
  expect(await refusedAt(api('PATCH', endpoint, { payloadFilter: { $where: 'true' } }))).toBe('body.payloadFilter');
});

test('a batch answers each event in its place, and a repeat adds nothing', async () => {
  const { receiver, app, subscriber } = await setUp();
  const good = { app: subscriber, eventType: 'order.placed', payload: { n: 1 } };
  const messages = [good, { ...good, app: 'nobody' }, { ...good, eventType: 'a b' }, { ...good, payload: { n: 2 } }];
  const send = () => ok(api('POST', '/batch/msg', { messages }, { 'idempotency-key': 'batch' }));
  const { data } = await send();
  expect(data).toMatchObject([{ endpointCount: 1 }, { code: 'not_found' }, { code: 'invalid' }, { payload: { n: 2 } }]);
  expect(await send()).toEqual({ data });
  expect((await receiver.waitFor(2)).map(({ body }) => `${body}`).sort()).toEqual(['{"n":1}', '{"n":2}']);
  expect((await ok(api('GET', `${app}/msg`))).data).toHaveLength(2);
  expect((await api('POST', '/batch/msg', { messages: Array(1001).fill(good) })).status).toBe(413);
});

test('failures are grouped, exported, recovered and dismissed', async () => {
  const { receiver, app, endpoint, subscriber, publish } = await setUp({ status: 404, body: '=1+1' });
  const [first] = [await publish(), await publish(), await publish()];
  const groups = async (query = '') => (await ok(api('GET', `/failure?subscriber=${subscriber}${query}`))).data;
  const [group] = await until('three failures', async () => (await groups())[0]?.failed === 3 && groups());
  expect(group).toMatchObject({ appId: subscriber, url: receiver.url, count: 3, sample: { response: '=1+1' } });
  expect(await groups('&group_by=cause')).toMatchObject([{ cause: group.cause, endpointId: null, count: 3 }]);
  expect(await groups('&status=pending,skipped')).toEqual([]);
  const [attempt] = (await ok(api('GET', `${app}/attempt/msg/${first.id}`))).data;
  expect(attempt).toMatchObject({ cause: group.cause, explanation: expect.stringContaining('404') });

  const { text } = await api('GET', `/failure/export?subscriber=${subscriber}`);
  expect(text.match(/,'=1\+1,/g)).toHaveLength(3);

  const dismissal = { filter: { ...group.filter, event: first.id }, note: 'A duplicate' };
  expect(await ok(api('POST', '/failure/dismiss', dismissal))).toEqual({ dismissed: 1 });
  expect(await refusedAt(api('POST', '/recovery', {}))).toBe('body.filter');
  expect(await ok(api('POST', '/recovery/count', { filter: group.filter }))).toEqual({ total: 2, disabled: 0 });

  receiver.respondWith(200);
  const recover = async () => (await ok(api('POST', '/recovery', { filter: group.filter }))).id;
  const finished = (id) =>
    until('the recovery', async () => {
      const { status, data } = await ok(api('GET', `/background-task/${id}`));
      return status === 'finished' && data;
    });
  await ok(api('PATCH', endpoint, { paused: true }));
  const held = await recover();
  await ok(api('POST', `/recovery/${held}/cancel`));
  expect(await finished(held)).toMatchObject({ cancelled: true, delivered: 0 });
  expect(await groups()).toMatchObject([{ failed: 2 }]);

  await ok(api('PATCH', endpoint, { paused: false }));
  expect(await finished(await recover())).toMatchObject({ cancelled: false, total: 2, delivered: 2, remaining: 0 });
  expect(await groups()).toEqual([]);
});

test('a published type stays out of the catalog until it is created, and may then check payloads', async () => {
  const app = await newSubscriber(hookwell);
  const name = unique('internal.note');
  const publish = (payload) => api('POST', `${app}/msg`, { eventType: name, payload });
  const { token } = await ok(api('POST', app.replace('/app', '/auth/app-portal-access')));
  const inCatalog = async () => (await api('GET', '/event-type', undefined, bearer(token))).text.includes(name);
  await ok(publish({}));
  expect(await until('the type', () => ok(api('GET', `/event-type/${name}`)))).toMatchObject({ listed: false });
  expect(await inCatalog()).toBe(false);
  expect((await api('GET', `/event-type/${name}`, undefined, bearer(token))).status).toBe(404);

  expect(await refusedAt(api('POST', '/event-type', { name, validatePayloads: true }))).toBe('body.validatePayloads');
  expect(await refusedAt(api('POST', '/event-type', { name, schemas: { 1: { type: 'text' } } }))).toBe(
    'body.schemas.1',
  );
  await ok(api('POST', '/event-type', { name, schemas: { 1: { properties: { total: { type: 'number' } } } } }));
  expect(await inCatalog()).toBe(true);
  await ok(publish({ total: 'ten' }));
  await ok(api('PATCH', `/event-type/${name}`, { validatePayloads: true }));
  expect(await refusedAt(publish({ total: 'ten' }))).toBe('body.payload.total');
});

test("a portal token may change its subscriber's alert addresses alone, and ends with the subscriber", async () => {
  const { app, subscriber } = await setUp();
  const headers = bearer((await ok(api('POST', `/auth/app-portal-access/${subscriber}`))).token);
  const alertEmails = ['ops@example.com'];
  expect(await ok(api('PATCH', app, { alertEmails }, headers))).toMatchObject({ alertEmails });
  expect((await api('PATCH', app, { alertEmails, throttleRate: null }, headers)).status).toBe(403);
  await ok(api('DELETE', app));
  expect((await api('GET', app, undefined, headers)).status).toBe(401);
  expect((await api('POST', `${app}/msg`, { eventType: 'order.placed', payload: {} })).status).toBe(404);
});
