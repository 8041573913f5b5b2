import { expect, test } from 'vitest';
import { until } from '../support/until';
import { dnsServer, tempFile, testClient, testReceiver } from './fixtures';

const HERE = ['127.0.0.1'];
// Makes every request open a new connection, and so resolve again.
const CLOSE = { headers: { connection: 'close' } };

test('an unknown name and a broken name server are told apart', async () => {
  const { post } = testClient(await dnsServer((name) => ({ 'broken.test': 'fail', 'empty.test': [] })[name]));
  expect(await post('https://unknown.test/')).toMatchObject({ cause: 'dns' });
  expect(await post('https://empty.test/')).toMatchObject({ cause: 'dns' });
  expect(await post('https://broken.test/')).toMatchObject({ cause: 'dns_failed', detail: 'ESERVFAIL' });
});

test('twenty stalled names do not hold up a healthy one', async () => {
  const receiver = await testReceiver();
  const dns = await dnsServer((name) => (name === 'healthy.test' ? HERE : 'stall'));
  const { post } = testClient(dns);
  let ended = 0;
  const stalled = Array.from({ length: 20 }, (_, n) =>
    post(`https://stalled-${n}.test/`, { timeoutMs: 4000 }).finally(() => ended++),
  );
  await until('all twenty queries', () => new Set(dns.asked).size === 20);
  expect(await post(`http://healthy.test:${receiver.port}/`)).toMatchObject({ cause: null });
  expect(ended).toBe(0);
  for (const outcome of await Promise.all(stalled)) expect(outcome).toMatchObject({ cause: 'timeout', detail: 'dns' });
});

test('a name server that ignores IPv6 queries is no obstacle', async () => {
  const receiver = await testReceiver();
  const { post } = testClient(await dnsServer((_name, type) => (type === 'A' ? HERE : 'stall')));
  expect(await post(`http://my_hooks.test:${receiver.port}/`, { timeoutMs: 5000 })).toMatchObject({ cause: null });
});

test('a name that moves to a denied address gets no connection there', async () => {
  const allowed = await testReceiver(CLOSE);
  const denied = await testReceiver(200, { host: '127.0.0.2', port: allowed.port });
  let addresses = ['127.0.0.2', '127.0.0.1'];
  const { post } = testClient(await dnsServer(() => addresses));
  const url = `http://moving.test:${allowed.port}/`;
  expect(await post(url)).toMatchObject({ cause: null });

  addresses = ['127.0.0.2'];
  await expect.poll(() => post(url)).toMatchObject({ cause: 'blocked', detail: '127.0.0.2' });
  expect(denied.connections()).toBe(0);
});

test('the next address is tried when one refuses', async () => {
  const receiver = await testReceiver();
  await (await testReceiver(200, { host: '127.0.0.2', port: receiver.port })).stop();
  const dns = await dnsServer(() => ['127.0.0.2', '127.0.0.1']);
  const { post } = testClient({ ...dns, allowedSubnets: ['127.0.0.0/8'] });
  expect(await post(`http://pair.test:${receiver.port}/`)).toMatchObject({ cause: null });
});

test('an answer is shared, and kept for its lifetime', async () => {
  const receiver = await testReceiver(CLOSE);
  const dns = await dnsServer(() => HERE, 30);
  const { post } = testClient(dns);
  const send = () => post(`http://cached.test:${receiver.port}/`);
  await Promise.all([send(), send(), send()]);
  await send();
  expect(receiver.connections()).toBe(4);
  expect(dns.asked).toEqual(['cached.test']);
});

test('localhost and the hosts file need no name server', async () => {
  const receiver = await testReceiver();
  const dns = await dnsServer(() => undefined);
  const { post } = testClient({ ...dns, hostsFile: tempFile('# names\r\n127.0.0.1\tfirst Billing.test # old\r\n') });
  for (const host of ['localhost', 'first', 'billing.test']) {
    expect(await post(`http://${host}:${receiver.port}/`)).toMatchObject({ cause: null });
  }
  expect(dns.asked).toEqual([]);
});

test.each([
  ['billing', 1, ['billing.shop.svc.test']],
  ['billing.shop', 1, ['billing.shop', 'billing.shop.shop.svc.test', 'billing.shop.svc.test']],
  ['billing.shop', 5, ['billing.shop.shop.svc.test', 'billing.shop.svc.test']],
  ['billing.shop.svc.test.', 5, ['billing.shop.svc.test']],
])('%s is searched for as ndots:%i says', async (host, ndots, asked) => {
  const receiver = await testReceiver();
  const dns = await dnsServer((name) => (name === 'billing.shop.svc.test' ? HERE : undefined));
  const { post } = testClient({
    ...dns,
    resolvConf: tempFile(`search shop.svc.test svc.test\noptions ndots:${ndots}`),
  });
  expect(await post(`http://${host}:${receiver.port}/`)).toMatchObject({ cause: null });
  expect([...new Set(dns.asked)]).toEqual(asked);
});
