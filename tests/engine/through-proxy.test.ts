import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { PROXY_SOURCE, startProxy } from '../outbound/tinyproxy';
import { startReceiver } from '../support/receiver';
import { hookwellForTest, scene } from '../support/scene';

test('two processes send everything through OUTBOUND_PROXY, with credentials beside the signature', async () => {
  const proxy = await startProxy();
  const first = await hookwellForTest({ env: { WORKER: 'off', RETRY_SCHEDULE: 'none' } });
  const sources = new Set();
  const {
    app,
    id: endpoint,
    call,
    path,
    receiver,
    publish,
    settled,
    arrived,
  } = await scene(first, (_request, response) => sources.add(response.socket.remoteAddress) && 200, {
    headers: { 'X-Api-Key': 'the-receivers-key' },
    basicAuth: { username: 'ops', password: 'p@ss:word' },
  });
  // Saved while all of loopback was allowed, so that only the guard at sending time can stop it.
  const denied = await startReceiver(200, { host: '127.0.0.2' });
  onTestFinished(denied.stop);
  const { id: deniedId } = await call('POST', `/app/${app}/endpoint`, { url: denied.url });
  await first.restart({ ALLOWED_SUBNETS: '127.0.0.1/32', OUTBOUND_PROXY: `http://ops:s3cret@127.0.0.1:${proxy.port}` });
  const second = await first.another();

  for (const [n, hookwell] of [first, second].entries()) {
    const { id } = await publish({ n }, {}, hookwell);
    await hookwell.cron();
    await settled('delivered', n + 1);
    await call('POST', `/app/${app}/msg/${id}/endpoint/${endpoint}/resend`, undefined, hookwell);
    await hookwell.api('POST', `/app/${app}/msg/${id}/endpoint/${deniedId}/resend`);
    await receiver.waitFor(2 * n + 2);
  }

  expect(arrived()).toEqual([0, 0, 1, 1]);
  expect([...sources]).toEqual([PROXY_SOURCE]);
  const webhook = new Webhook((await call('GET', `${path}/secret`)).key);
  for (const { body, headers } of receiver.requests) {
    expect(webhook.verify(body, headers)).toHaveProperty('n');
    expect(headers).toMatchObject({
      authorization: `Basic ${btoa('ops:p@ss:word')}`,
      'x-api-key': 'the-receivers-key',
    });
    expect(headers).not.toHaveProperty('proxy-authorization');
  }
  const attempts = await first.sql('select cause from hookwell.attempt where endpoint_id = $1', [deniedId]);
  expect(attempts).toEqual(Array(4).fill({ cause: 'blocked' }));
  expect(denied.connections()).toBe(0);
});
