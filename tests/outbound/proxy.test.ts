import { expect, test } from 'vitest';
import { until } from '../support/until';
import { authority, rawServer, tempFile, testClient, testReceiver } from './fixtures';
import { PROXY_SOURCE, startProxy } from './tinyproxy';

const { ca, issue } = authority();
const hostsFile = tempFile('127.0.0.1 hooks.test other.test proxy.test\n127.0.0.2 denied.test');

test.each([
  ['https', issue('DNS:hooks.test')],
  ['http', undefined],
])('%s leaves from the proxy, which is given only the checked address', async (scheme, tls) => {
  const proxy = await startProxy();
  const receiver = await testReceiver((_request, response) => ({ body: response.socket.remoteAddress }), { tls });
  const { post } = testClient({ proxy: proxy.url, ca, hostsFile });
  for (let sent = 0; sent < 2; sent++) {
    const outcome = await post(`${scheme}://hooks.test:${receiver.port}/`);
    expect(outcome).toMatchObject({ cause: null, body: Buffer.from(PROXY_SOURCE) });
  }
  expect(receiver.connections()).toBe(1);
  expect(receiver.requests[0].headers.host).toBe(`hooks.test:${receiver.port}`);
  expect(receiver.requests[0].headers).not.toHaveProperty('proxy-authorization');
  await until('the proxy to log the request', () => proxy.output().includes(`CONNECT 127.0.0.1:${receiver.port}`));
  expect(proxy.output()).not.toContain('hooks.test');
});

test('the guard and the certificate check still hold', async () => {
  const proxy = await startProxy();
  const denied = await testReceiver(200, { host: '127.0.0.2' });
  const secure = await testReceiver(200, { tls: issue('DNS:hooks.test,IP:127.0.0.1') });
  const { post } = testClient({ proxy: proxy.url, ca, hostsFile });
  expect(await post(denied.url)).toMatchObject({ cause: 'blocked' });
  expect(await post(`http://denied.test:${denied.port}/`)).toMatchObject({ cause: 'blocked' });
  expect(denied.connections()).toBe(0);
  expect(await post(`https://other.test:${secure.port}/`)).toMatchObject({ cause: 'tls_wrong_name' });
});

test('the proxy itself need not be in an allowed subnet', async () => {
  const proxy = await startProxy();
  const receiver = await testReceiver(200, { host: '127.0.0.2' });
  const { post } = testClient({ proxy: proxy.url, hostsFile, allowedSubnets: ['127.0.0.2/32'] });
  expect(await post(receiver.url)).toMatchObject({ cause: null });
});

test("the proxy's faults are told from the endpoint's, and nothing goes around it", async () => {
  const [receiver, stopped, otherPort] = [await testReceiver(), await testReceiver(), await testReceiver()];
  const proxy = await startProxy(`ConnectPort ${receiver.port}\nConnectPort ${stopped.port}`);
  const { post } = testClient({ proxy: proxy.url, hostsFile });
  await stopped.stop();
  expect(await post(stopped.url)).toMatchObject({ cause: 'unreachable' });
  expect(await post(otherPort.url)).toMatchObject({ cause: 'proxy_refused', detail: 'the proxy answered 403' });

  const anonymous = testClient({ proxy: `http://127.0.0.1:${proxy.port}` });
  expect(await anonymous.post(receiver.url)).toMatchObject({ statusCode: 0, cause: 'proxy_refused' });

  await proxy.kill();
  expect(await post(receiver.url)).toMatchObject({ cause: 'proxy_unreachable', detail: 'ECONNREFUSED' });
  expect(receiver.connections() + otherPort.connections()).toBe(0);
});

test('the deadline closes the socket to a silent proxy', async () => {
  const [proxy, receiver] = [await rawServer(), await testReceiver()];
  const { post } = testClient({ proxy: `http://${proxy.host}` });
  expect(await post(receiver.url, { timeoutMs: 2000 })).toMatchObject({ cause: 'timeout', detail: 'connect' });
  await until('the socket to close', () => proxy.sockets[0].closed);
});
