import { Webhook } from 'standardwebhooks';
import { MessageAttemptExhaustedEventSerializer } from 'svix-v1/dist/models/messageAttemptExhaustedEvent.js';
import { afterAll, expect, test } from 'vitest';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { startScene } from './scene';

const scene = await startScene();
const { hookwell, call, run, after, subscriber } = scene;
afterAll(scene.stop);

const backend = await scene.receiver(200);
let key;

const stored = async () =>
  (await hookwell.sql('select from hookwell.event where subscriber_id = $1', [SYSTEM_SUBSCRIBER_ID])).length;

const received = () => backend.requests.splice(0).map(({ body, headers }) => new Webhook(key).verify(body, headers));

test('nothing is published while there is no operational endpoint', async () => {
  await (await subscriber('early', 500)).publish();
  await run();
  await call('DELETE', '/app/early');
  const { id } = await call('POST', '/operational-webhook/endpoint', { url: backend.url });
  ({ key } = await call('GET', `/operational-webhook/endpoint/${id}/secret`));
  await run();
  expect(await stored()).toBe(0);
});

test('the four events are signed, have the fields that the Svix SDK reads, and come once', async () => {
  const shop = await subscriber('shop', 500);
  const about = { appId: shop.id, appUid: 'shop', endpointId: shop.endpoint };
  const event = await shop.publish({ eventId: 'order-1' });
  await run();
  const [attempt] = (await call('GET', `/app/shop/attempt/msg/${event.id}`)).data;
  const lastAttempt = { id: attempt.id, responseStatusCode: 500, timestamp: new Date(attempt.timestamp) };
  expect(received().map(MessageAttemptExhaustedEventSerializer._fromJsonObject)).toEqual([
    { type: 'message.attempt.exhausted', data: { ...about, msgId: event.id, msgEventId: 'order-1', lastAttempt } },
  ]);

  await after('15 minutes');
  expect(received()).toMatchObject([
    { type: 'message.attempt.failing', data: { ...about, msgId: event.id, cause: 'server_error' } },
  ]);

  shop.receiver.respondWith(204);
  const delivered = await shop.publish();
  await run();
  expect(received()).toMatchObject([
    { type: 'message.attempt.recovered', data: { msgId: delivered.id, lastAttempt: { responseStatusCode: 204 } } },
  ]);

  shop.receiver.respondWith(410);
  await shop.publish();
  await run();
  expect(received().find(({ type }) => type === 'endpoint.disabled').data).toMatchObject({
    ...about,
    trigger: 'automatic',
    failSince: expect.stringMatching(/^20.*Z$/),
  });

  // As after a crash between publishing and marking.
  await hookwell.sql('update hookwell.notice set published_at = null');
  await run();
  expect(received()).toEqual([]);
});

test('an operational endpoint that fails is mailed about, and never published about', async () => {
  backend.respondWith(500);
  const before = await stored();
  await (await subscriber('other', 500)).publish();
  const mails = [...(await run()), ...(await run())];
  expect(await stored()).toBe(before + 1);
  expect(mails.filter(({ recipients }) => recipients[0] === 'admin@example.com')).toMatchObject([
    { subject: expect.stringContaining(`1 delivery to 127.0.0.1:${backend.port} failed`) },
  ]);
});

test('the operational types stay out of the subscribers’ catalog', async () => {
  await call('POST', '/event-type', { name: 'a.b', description: 'Listed' });
  const { token } = await call('POST', '/auth/app-portal-access/shop', {});
  const { body } = await hookwell.api('GET', '/event-type', undefined, { authorization: `Bearer ${token}` });
  expect(body.data.map(({ name }) => name)).toEqual(['a.b']);
});
