import { once } from 'node:events';
import http from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { range, scene } from '../support/scene';

const hookwell = await startHookwell();
afterAll(() => hookwell.stop());

const post = (app, body, key?) => hookwell.api('POST', `/app/${app}/msg`, body, key && { 'idempotency-key': key });
const message = (payload) => `{"eventType":"order.paid","payload":${payload}}`;
const eventsOf = (app) => hookwell.sql('select id from hookwell.event where subscriber_id = $1', [app]);

test('30 publishes at once with one idempotency key, through two processes, make one event', async () => {
  const { app, settled, receiver } = await scene(hookwell);
  const servers = [hookwell, await hookwell.another()];
  const answers = await Promise.all(
    range(30).map((n) => servers[n % 2].api('POST', `/app/${app}/msg`, message(1), { 'idempotency-key': 'once' })),
  );
  expect(new Set(answers.map(({ status, text }) => `${status} ${text}`))).toEqual(new Set([`202 ${answers[0].text}`]));
  expect(await eventsOf(app)).toHaveLength(1);
  await settled('delivered');
  expect(receiver.requests).toHaveLength(1);
  await servers[1].stop();
});

test('a key belongs to one path and one body, for 24 hours', async () => {
  const [first, second] = [await scene(hookwell), await scene(hookwell)];
  const { body } = await post(first.app, message(1), 'shared');
  expect((await post(second.app, message(1), 'shared')).body.id).not.toBe(body.id);
  expect((await post(first.app, message(2), 'shared')).status).toBe(409);

  await hookwell.sql(`update hookwell.idempotency_key set created_at = now() - interval '25 hours'`);
  expect((await post(first.app, message(2), 'shared')).status).toBe(202);
  expect(await eventsOf(first.app)).toHaveLength(2);
});

test('a repeated eventId is refused, also in a race, and its key is not used up', async () => {
  const { app } = await scene(hookwell);
  const publish = (eventId, key) => post(app, { eventType: 'order.paid', payload: {}, eventId }, key);
  const answers = await Promise.all(range(10).map((n) => publish('order-1', `key ${n}`)));
  expect(answers.map(({ status }) => status).sort()).toEqual([202, ...Array(9).fill(409)]);
  expect((await publish('order-2', `key ${answers.findIndex(({ status }) => status === 409)}`)).status).toBe(202);
});

test.each([
  ['no JSON', '{"eventType":"a","payload":{"a":}}', 422, 'payload'],
  ['a cut body', '{"eventType":"a","payload":{"a":1', 422, 'JSON'],
  ['broken UTF-8', Buffer.from('{"eventType":"a","payload":"\xff"}', 'latin1'), 422, 'UTF-8'],
  ['no payload', '{"eventType":"a"}', 422, 'payload'],
  ['a NUL in the type', '{"eventType":"a\\u0000","payload":1}', 422, 'eventType'],
  ['an unknown field', '{"eventType":"a","payload":1,"urgent":true}', 422, 'urgent'],
  ['257 levels', message('['.repeat(257) + ']'.repeat(257)), 422, '256 levels'],
  ['300,000 levels', message('['.repeat(3e5) + ']'.repeat(3e5)), 422, '256 levels'],
  ['a byte over 1 MiB', message(`"${'é'.repeat(2 ** 19 - 1)}a"`), 413, '1048577 bytes'],
])('%s is refused by name, and harms no publish beside it', async (_, body, status, named) => {
  const { app, settled } = await scene(hookwell);
  const [bad, good] = await Promise.all([post(app, body), post(app, message('{}'))]);
  expect([bad.status, good.status]).toEqual([status, 202]);
  expect(bad.text).toContain(named);
  await settled('delivered');
});

test('payloads at the limits, and a body with a BOM, arrive whole', async () => {
  const { app, receiver } = await scene(hookwell);
  for (const payload of [`"${'é'.repeat(2 ** 19 - 1)}"`, '['.repeat(256) + ']'.repeat(256), '{\r\n"a": 1\r\n}']) {
    const count = receiver.requests.length;
    expect((await post(app, `\uFEFF ${message(payload)}\r\n`)).status).toBe(202);
    expect((await receiver.waitFor(count + 1)).at(-1).body.toString() === payload).toBe(true);
  }
});

test('an endless chunked body is refused while it is still being sent', async () => {
  const { app } = await scene(hookwell);
  const request = http.request(`${hookwell.url}/api/v1/app/${app}/msg`, {
    method: 'POST',
    headers: { authorization: `Bearer ${hookwell.apiKey}` },
  });
  const answered = new Promise((resolve) => request.on('response', resolve).on('error', () => {}));
  request.write(Buffer.alloc(11e6, ' '));
  expect((await post(app, message(1))).status).toBe(202);
  expect((await answered).statusCode).toBe(413);
  request.destroy();
});

test('every spelling of the path is the same publish', async () => {
  const { app } = await scene(hookwell, 200, {}, { uid: 'spelled' });
  const answers = [];
  for (const path of ['spelled/msg', 'spelled/msg/', '%73pelled/msg', 'spelled/msg?with_content=true']) {
    const { status, text, headers } = await hookwell.api('POST', `/app/${path}`, message(1), {
      'idempotency-key': 'same',
    });
    answers.push([status, text, headers.get('content-type'), headers.get('x-request-id').slice(0, 4)]);
  }
  expect(answers).toEqual(range(4).map(() => [202, answers[0][1], 'application/json', 'req_']));
  expect(await eventsOf(app)).toHaveLength(1);
});

test.each(['msg', 'msg/'])('large bodies that break off at batch/%s keep no later one waiting', async (path) => {
  const { app } = await scene(hookwell);
  const headers = { authorization: `Bearer ${hookwell.apiKey}`, 'content-length': 16e6, expect: '100-continue' };
  const requests = range(5).map(() =>
    http.request(`${hookwell.url}/api/v1/batch/${path}`, { method: 'POST', headers }).on('error', () => {}),
  );
  await Promise.all(requests.map((request) => once(request, 'continue')));
  for (const request of requests) request.destroy();
  expect((await post(app, message(`"${'x'.repeat(1e6)}"`))).status).toBe(202);
  expect(hookwell.output()).not.toContain('An API call failed');
});

test('an endpoint added or changed through another process counts from the next publish', async () => {
  const other = await hookwell.another({ WORKER: 'off' });
  const first = await scene(hookwell);
  await first.publish({ n: 1 });
  const second = await first.addEndpoint(200, {}, other);
  expect((await first.publish({ n: 2 })).endpointCount).toBe(2);
  await first.patch({ eventTypes: ['other'] }, other);
  expect((await first.publish({ n: 3 })).endpointCount).toBe(1);
  await Promise.all([first.settled('delivered', 2), second.settled('delivered', 2)]);
  expect([first.arrived().sort(), second.arrived().sort()]).toEqual([
    [1, 2],
    [2, 3],
  ]);

  await first.call('DELETE', '/event-type/order.paid', undefined, other);
  expect((await post(first.app, message(4))).text).toContain('archived');
  await first.call('PATCH', '/event-type/order.paid', { archived: false }, other);
  expect((await post(first.app, message(5))).status).toBe(202);
  await first.call('DELETE', `/app/${first.app}`, undefined, other);
  expect((await post(first.app, message(6))).status).toBe(404);
  await other.stop();
});
