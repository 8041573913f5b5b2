import { expect, test } from 'vitest';
import { until } from '../support/until';
import { rawServer, testClient, testReceiver } from './fixtures';

test('sends the bytes, path, query and headers as given, over one kept socket', async () => {
  const receiver = await testReceiver({ body: 'thanks' });
  const { post } = testClient();
  const body = new TextEncoder().encode('..{"note":"Grüße 🦊","fee":1.50}').subarray(2);
  for (let sent = 0; sent < 3; sent++) {
    const outcome = await post(`${receiver.url}in?k=a%2Fb&k=2`, { body, headers: ['webhook-id', 'one'] });
    expect(outcome).toMatchObject({ statusCode: 200, cause: null, detail: null, body: Buffer.from('thanks') });
    expect(Number.isInteger(outcome.durationMs)).toBe(true);
  }
  expect(receiver.requests[2]).toMatchObject({
    method: 'POST',
    path: '/in?k=a%2Fb&k=2',
    headers: { 'webhook-id': 'one', host: `127.0.0.1:${receiver.port}` },
    body: Buffer.from(body),
  });
  expect(receiver.connections()).toBe(1);
});

test.each([
  { status: 204 },
  { status: 200, headers: { 'content-type': 'application/json' } },
  { status: 200, body: Buffer.from([0x00, 0xff, 0xc3]) },
])('%j is a success', async (answer) => {
  const outcome = await testClient().post((await testReceiver(answer)).url);
  expect(outcome).toMatchObject({ statusCode: answer.status, cause: null, body: answer.body ?? Buffer.alloc(0) });
});

test.each([
  [400, 'rejected'],
  [401, 'unauthorized'],
  [403, 'unauthorized'],
  [404, 'not_found'],
  [405, 'wrong_method'],
  [410, 'gone'],
  [413, 'too_large'],
  [429, 'rate_limited'],
  [500, 'server_error'],
  [502, 'unavailable'],
  [503, 'unavailable'],
  [504, 'unavailable'],
  [999, 'bad_response'],
])('%i fails as %s', async (status, cause) => {
  const receiver = await testReceiver({ status, headers: { 'retry-after': '90' } });
  expect(await testClient().post(receiver.url)).toMatchObject({ statusCode: status, cause, retryAfterMs: 90_000 });
});

test('a redirect is a failure that shows where it leads', async () => {
  const target = await testReceiver();
  const receiver = await testReceiver({ status: 301, headers: { location: target.url } });
  expect(await testClient().post(receiver.url)).toMatchObject({ cause: 'redirect', detail: target.url });
  expect(target.connections()).toBe(0);
});

test('an endless body is cut at 4 KiB', async () => {
  const receiver = await testReceiver((_request, response) => {
    const pour = () => response.write('x'.repeat(100_000));
    response.on('drain', pour);
    pour();
  });
  expect(await testClient().post(receiver.url)).toMatchObject({ cause: null, body: Buffer.alloc(4096, 'x') });
  await until('the socket to close', () => receiver.openSockets() === 0);
});

test('a dripping body ends at the deadline, and the status decides', async () => {
  const receiver = await testReceiver((_request, response) => {
    const drip = setInterval(() => response.write('x'), 100);
    response.on('close', () => clearInterval(drip)).flushHeaders();
  });
  const outcome = await testClient().post(receiver.url, { timeoutMs: 3000 });
  expect(outcome).toMatchObject({ statusCode: 200, cause: null });
  expect(outcome.durationMs).toBeGreaterThan(2000);
  await until('the socket to close', () => receiver.openSockets() === 0);
});

test.each([
  ['http', 'response'],
  ['https', 'tls'],
])('the deadline closes a silent %s socket', async (scheme, detail) => {
  const server = await rawServer();
  const outcome = await testClient().post(`${scheme}://${server.host}/`, { timeoutMs: 2000 });
  expect(outcome).toMatchObject({ statusCode: 0, cause: 'timeout', detail });
  await until('the socket to close', () => server.sockets[0].closed);
  expect(server.sockets).toHaveLength(1);
});

test.each([
  ['SSH-2.0-Server\r\n', 0, 'bad_response'],
  [`HTTP/1.1 200 OK\r\nx: ${'y'.repeat(100_000)}\r\n\r\n`, 200, null],
  ['', 0, 'reset'],
  ['HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\ncut short', 200, null],
  ['HTTP/1.0 200 OK\r\n\r\nends with the connection', 200, null],
  ['HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n', 204, null],
])('raw answer %#', async (answer, statusCode, cause) => {
  const server = await rawServer((socket) => socket.end(answer));
  expect(await testClient().post(`http://${server.host}/`)).toMatchObject({ statusCode, cause });
  expect(server.sockets).toHaveLength(1);
});

test('a stopped receiver refuses', async () => {
  const receiver = await testReceiver();
  await receiver.stop();
  expect(await testClient().post(receiver.url)).toMatchObject({ cause: 'refused', detail: 'ECONNREFUSED' });
});

test('a kept socket that closes as it is reused costs no failure', async () => {
  const receiver = await testReceiver((_request, _response, count) => (count === 2 ? 'reset' : 200));
  const { post } = testClient();
  await post(receiver.url);
  expect(await post(receiver.url)).toMatchObject({ statusCode: 200, cause: null });
  expect(receiver.connections()).toBe(2);

  receiver.respondWith('reset');
  expect(await post(receiver.url)).toMatchObject({ cause: 'reset' });
  expect(receiver.connections()).toBe(3);
});

test('a request is not repeated once its answer has begun', async () => {
  const receiver = await testReceiver();
  const { post } = testClient();
  await post(receiver.url);
  receiver.respondWith((_request, response) => void response.socket.end('HTTP/1.1 2'));
  expect(await post(receiver.url)).toMatchObject({ cause: 'reset' });
  expect(receiver.requests).toHaveLength(2);
});

test('each of many requests gets its own answer while sockets come and go', async () => {
  const receiver = await testReceiver(({ body }, _response, count) => ({
    body,
    headers: count % 7 ? {} : { connection: 'close' },
  }));
  const { post } = testClient({ maxIdleSockets: 5 });
  async function sendInTurn(_, lane) {
    for (let turn = 0; turn < 50; turn++) {
      const body = Buffer.from(`${lane}/${turn}`);
      expect(await post(receiver.url, { body })).toMatchObject({ cause: null, body });
    }
  }
  await Promise.all(Array.from({ length: 20 }, sendInTurn));
  expect(receiver.requests).toHaveLength(1000);
});

test('the longest idle sockets are closed when there are too many', async () => {
  const receivers = await Promise.all([1, 2, 3, 4].map(() => testReceiver()));
  const { post } = testClient({ maxIdleSockets: 2 });
  for (const { url } of receivers) await post(url);
  await post(receivers[0].url);
  expect(receivers[0].connections()).toBe(2);
});

test('closing waits for requests under way, then closes their sockets', async () => {
  let answer;
  const receiver = await testReceiver(() => new Promise((resolve) => (answer = resolve)));
  const { post, close } = testClient();
  const order = [];
  post(receiver.url).then(({ statusCode }) => order.push(statusCode));
  await receiver.waitFor(1);
  const closed = close().then(() => order.push('closed'));
  answer(200);
  await closed;
  expect(order).toEqual([200, 'closed']);
  await until('the socket to close', () => receiver.openSockets() === 0);
});

test('a request that cannot be sent is an outcome too', async () => {
  const receiver = await testReceiver();
  const { post } = testClient();
  expect(await post('nonsense')).toMatchObject({ cause: 'internal' });
  expect(await post(receiver.url, { headers: ['note', 'a\r\nb: c'] })).toMatchObject({ cause: 'internal' });
  expect(receiver.connections()).toBe(0);
});

test('an IP address in the URL is guarded like a name', async () => {
  const receiver = await testReceiver();
  const { post } = testClient({ allowedSubnets: [], allowHttp: true });
  for (const host of ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost']) {
    expect(await post(`http://${host}:${receiver.port}/`)).toMatchObject({ statusCode: 0, cause: 'blocked' });
  }
  expect(receiver.connections()).toBe(0);
});
