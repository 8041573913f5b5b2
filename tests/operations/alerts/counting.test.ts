import { afterAll, beforeEach, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { mailBacklogWarnings } from '@/lib/operations/alerts/backlog-mail';
import { countFailures } from '@/lib/operations/failures/count-failures';
import { diagnoseFailures } from '@/lib/operations/failures/diagnose';
import { openInProcess } from '../../support/in-process';
import { startScene } from './scene';

const scene = await startScene({ ALERT_DELAY: '5m' });
const { hookwell, call, run, after, subscriber } = scene;
const { DATABASE_URL, SECRET_KEY } = hookwell.env;
afterAll(scene.stop);
await openInProcess({ DATABASE_URL, SECRET_KEY });
beforeEach(scene.clear);

const subjects = (mails) => mails.map(({ subject }) => subject).sort();

/** Keeps the endpoints from being reported as failing, so that only the exhausted deliveries are. */
const calm = () => hookwell.sql('update hookwell.endpoint set failing_since = null');

test('a delivery that fails again after a recovery is one delivery, in the alert and in the digest', async () => {
  const shop = await subscriber('shop', 500);
  async function failAgain(status) {
    const before = shop.receiver.requests.length;
    shop.receiver.respondWith(status);
    await call('POST', '/recovery', { filter: { subscriber: shop.id } });
    await run();
    await calm();
    expect(shop.receiver.requests).toHaveLength(before + 1);
  }
  await shop.publish();
  await run();
  await failAgain(500);
  await failAgain(404);
  const alert = `Webhooks for shop: 1 delivery to ${shop.host} failed`;
  expect(subjects(await after('5 minutes'))).toEqual([alert]);

  // A failure after the mail is news to the subscriber, but the digest has not gone out yet.
  await failAgain(500);
  expect(subjects(await after('1 day'))).toEqual(['Webhook digest: 1 delivery failed for 1 subscriber', alert]);
});

test('a mail tells apart the endpoints on one host, without their paths', async () => {
  const shop = await subscriber('shop', 500, { path: 'LEAK-1', description: 'Orders' });
  const add = (fields) => call('POST', '/app/shop/endpoint', { url: `${shop.receiver.url}LEAK-2`, ...fields });
  await add({ uid: 'refunds' });
  const twins = [await add({ description: 'Twin' }), await add({ description: 'Twin' })];
  await shop.publish();
  await run();
  const [{ text }] = await after('5 minutes');
  for (const tag of ['Orders', 'refunds', ...twins.map(({ id }) => id)])
    expect(text).toContain(`${shop.host} (${tag})`);
  expect(text).not.toContain('LEAK');
});

test('operational webhooks are no subscriber, in mails, the digest, the failure counts or the verdict', async () => {
  const backend = await scene.receiver(500);
  const { id } = await call('POST', '/operational-webhook/endpoint', { url: backend.url });
  const shops = [await subscriber('a', 500), await subscriber('b', 500)];
  for (const shop of shops) await shop.publish();
  await run();
  await run();
  expect(await countFailures(SYSTEM)).toMatchObject({ count: 4, subscribers: 2, endpoints: 3, operational: 1 });
  expect(await diagnoseFailures(SYSTEM)).toMatchObject({ verdict: 'unclear', active: 2, failingSubscribers: 2 });

  await calm();
  const host = `127.0.0.1:${backend.port}`;
  const alert = (await after('5 minutes')).find(({ recipients }) => recipients[0] === 'admin@example.com');
  expect(alert.subject).toBe(`Operational webhooks: 2 deliveries to ${host} failed`);
  expect(subjects(await after('1 hour'))).toEqual(['Webhook digest: 2 deliveries failed for 2 subscribers']);

  await mailBacklogWarnings([{ id, subscriberId: SYSTEM_SUBSCRIBER_ID, paused: true, deadline: new Date() }]);
  const [warning] = await run();
  expect(warning.subject).toBe(`Operational webhooks: ${host} will be disabled`);
  for (const { text } of [alert, warning]) {
    expect(text).toContain(`/admin/operational-webhooks/${id}`);
    expect(text).not.toMatch(/\/portal\/|owner|subscriber /);
  }
});
