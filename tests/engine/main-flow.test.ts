import examples from '@octokit/webhooks-examples';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { hookwellForTest, scene } from '../support/scene';
import { until } from '../support/until';

const payloads = examples.flatMap(({ name, examples }) => examples.map((payload) => ({ name, payload })));

test('every GitHub example arrives byte for byte, signed and logged, from the SDK and from plain HTTP', async () => {
  const hookwell = await hookwellForTest();
  const { app, id, path, receiver, call, settled } = await scene(hookwell);
  const sent = new Map();
  await Promise.all(
    payloads.map(async ({ name, payload }) => {
      const viaSdk = await hookwell.svix.message.create(app, { eventType: name, payload });
      const indented = JSON.stringify(payload, null, 3);
      const viaHttp = await call('POST', `/app/${app}/msg`, `{ "payload" : ${indented} ,\n"eventType": "${name}"}`);
      sent.set(viaSdk.id, JSON.stringify(payload)).set(viaHttp.id, indented);
    }),
  );
  expect(sent.size).toBe(payloads.length * 2);
  expect(sent.size).toBeGreaterThan(500);

  await settled('delivered', sent.size);
  const verifier = new Webhook((await call('GET', `${path}/secret`)).key);
  expect(receiver.requests).toHaveLength(sent.size);
  for (const { headers, body } of receiver.requests) {
    expect(body.equals(Buffer.from(sent.get(headers['webhook-id'])))).toBe(true);
    verifier.verify(body, headers);
  }

  const logged = [];
  for (let page = { done: false, iterator: undefined }; !page.done; logged.push(...page.data)) {
    page = await hookwell.svix.messageAttempt.listByEndpoint(app, id, { iterator: page.iterator, limit: 250 });
  }
  expect(logged.map(({ msgId }) => msgId).sort()).toEqual([...sent.keys()].sort());
});

test.each([
  ['PostgreSQL', false],
  ['the embedded database', true],
])('on %s a delivery fails, is retried, is exhausted and is resent with the same bytes', async (_, embedded) => {
  const hookwell = await hookwellForTest({ embedded, env: { RETRY_SCHEDULE: '50ms,50ms' } });
  const { app, path, receiver, call, resend } = await scene(hookwell, 500);
  const payload = '{"ledger":9007199254740993,"fee":1.50,"10":2,"2":3, "note":"Grüße 🦊 東京","a":"x\\u0000y"}';
  const { id } = await call('POST', `/app/${app}/msg`, `{"eventType":"order.paid","payload":${payload}}`);
  const status = async () => (await call('GET', `/app/${app}/msg/${id}/endpoint`)).data[0].status;
  await until('the delivery fails', async () => (await status()) === 2);

  receiver.respondWith(204);
  await resend(id);
  expect(await status()).toBe(0);
  const verifier = new Webhook((await call('GET', `${path}/secret`)).key);
  for (const { headers, body } of receiver.requests) {
    expect([headers['webhook-id'], body.toString()]).toEqual([id, payload]);
    verifier.verify(body, headers);
  }
  const { data } = await call('GET', `/app/${app}/attempt/msg/${id}`);
  expect(data.map((attempt) => [attempt.responseStatusCode, attempt.triggerType])).toEqual([
    [204, 1],
    [500, 0],
    [500, 0],
    [500, 0],
  ]);
  expect((await hookwell.api('GET', `/app/${app}/msg/${id}`)).text).toContain(payload);
});
