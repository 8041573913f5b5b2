import { afterAll, beforeEach, expect, test } from 'vitest';
import { timeOfId } from '@/lib/ids';
import { utc } from '@/lib/operations/alerts/wording';
import { startScene } from './scene';

const scene = await startScene({ ALERT_DELAY: '5m' });
const { hookwell, call, run, after, subscriber } = scene;
afterAll(scene.stop);
beforeEach(scene.clear);

const ADMIN = 'admin@example.com';
/** Its deliveries wait for a retry, so that it fails without exhausting any. */
const PATIENT = { retrySchedule: '1d' };

const subjects = (mails) => mails.map(({ subject }) => subject);
const alerts = (mails) => mails.filter(({ subject }) => !subject.startsWith('Webhook digest'));

async function fail(...subscribers) {
  for (const each of subscribers) await each.publish();
  return run();
}

/** Exhausts deliveries without a run of failures, as an endpoint does that rejects some events. */
async function reject(...subscribers) {
  const mails = await fail(...subscribers);
  await hookwell.sql('update hookwell.endpoint set failing_since = null');
  return mails;
}

test('after ALERT_DELAY one mail tells owners and alert addresses what failed, and nothing secret', async () => {
  const shop = await subscriber(
    'shop',
    { status: 302, headers: { location: '/LEAK-location' }, body: 'LEAK-response' },
    { name: '<b>Shop</b>\nBcc: x', path: 'LEAK-path?token=LEAK-query', headers: { authorization: 'LEAK-header' } },
  );
  await hookwell.sql(`
    insert into hookwell.person (id, email) values ('usr_1', 'owner@example.com'), ('usr_2', 'member@example.com');
    insert into hookwell.membership values ('usr_1', '${shop.id}', 'owner'), ('usr_2', '${shop.id}', 'member')`);
  const first = await shop.publish({ payload: { card: 'LEAK-payload' } });
  expect(await run()).toEqual([]);
  expect(await fail(shop, shop)).toEqual([]);

  const [mail, ...others] = await after('5 minutes');
  expect(others).toEqual([]);
  expect(mail.recipients).toEqual(['shop@example.com', 'owner@example.com']);
  expect(mail.subject).toBe(`Webhooks for <b>Shop</b> Bcc: x: 3 deliveries to ${shop.host} failed`);
  expect(mail.text).toContain('3 deliveries ran out of retries. The endpoint answered with a redirect.');
  expect(mail.text).toContain(`https://hooks.example.com/portal/${shop.id}/deliveries?unresolved=1&recover=1`);
  expect(mail.text).toContain(`recovered until ${utc(new Date(+timeOfId(first.id) + 30 * 86_400_000))}`);
  expect(mail.text).toContain('If you have no account');
  expect(mail.html).not.toContain('<b>');
  expect(mail.text + mail.html).not.toMatch(/LEAK|whsec_/);
});

test('more of the same waits a day, other news an hour, and each failure is counted once', async () => {
  const shop = await subscriber('shop', 500);
  await reject(shop);
  expect(await after('5 minutes')).toHaveLength(1);
  await reject(shop, shop);
  expect(alerts(await after('23 hours'))).toEqual([]);
  expect(subjects(alerts(await after('1 hour')))).toEqual([`Webhooks for shop: 2 deliveries to ${shop.host} failed`]);

  await call('POST', '/app/shop/endpoint', { url: (await scene.receiver(404)).url });
  await reject(shop);
  expect(alerts(await after('55 minutes'))).toEqual([]);
  expect(subjects(alerts(await after('5 minutes')))).toEqual(['Webhooks for shop: 2 deliveries to 2 endpoints failed']);
  expect(alerts(await after('2 days'))).toEqual([]);
});

test('an early warning comes once after 15 minutes of failure, and the recovery follows', async () => {
  const shop = await subscriber('shop', 503, PATIENT);
  await fail(shop);
  await after('10 minutes');
  expect(await hookwell.sql('select * from hookwell.notice')).toEqual([]);
  await after('5 minutes');
  expect(subjects(await after('5 minutes'))).toEqual([`Webhooks for shop: ${shop.host} is failing`]);
  await fail(shop);
  expect([...(await after('2 days')), ...(await after('5 minutes'))]).toEqual([]);

  shop.receiver.respondWith(200);
  await shop.publish();
  await run();
  expect(subjects(await after('5 minutes'))).toEqual([`Webhooks for shop: ${shop.host} has recovered`]);
});

test('a short failure brings no mail', async () => {
  const shop = await subscriber('shop', 503, PATIENT);
  await fail(shop);
  await after('10 minutes');
  shop.receiver.respondWith(200);
  await shop.publish();
  await run();
  expect([...(await after('1 hour')), ...(await after('1 hour'))]).toEqual([]);
});

test('being disabled is told, after a 410 or DISABLE_AFTER, and so is the recovery', async () => {
  const gone = await subscriber('gone', 410, PATIENT);
  const down = await subscriber('down', 500, PATIENT);
  await fail(gone, down);
  await hookwell.sql(`update hookwell.endpoint set failing_since = now() - interval '5 days' where id = $1`, [
    down.endpoint,
  ]);
  await fail(down);
  const mails = await after('5 minutes');
  const textFor = (uid) => mails.find(({ recipients }) => recipients[0] === `${uid}@example.com`).text;
  expect(subjects(mails).sort()).toEqual([
    `Webhooks for down: ${down.host} was disabled`,
    `Webhooks for gone: ${gone.host} was disabled`,
  ]);
  expect(textFor('gone')).toContain('because it answered 410 Gone');
  expect(textFor('down')).toContain('because it kept failing');

  gone.receiver.respondWith(200);
  await call('PATCH', `/app/gone/endpoint/${gone.endpoint}`, { disabled: false });
  await gone.publish();
  await run();
  expect(subjects(await after('1 hour'))).toEqual([`Webhooks for gone: ${gone.host} has recovered`]);
});

test('when most endpoints fail together the admins are told, and early warnings are held', async () => {
  const failing = await Promise.all(['a', 'b', 'c', 'd'].map((uid) => subscriber(uid, 'reset', PATIENT)));
  const healthy = await subscriber('healthy', 200);
  await fail(...failing, healthy);
  const [mail, ...others] = await after('15 minutes');
  expect(others).toEqual([]);
  expect(mail).toMatchObject({ recipients: [ADMIN], subject: 'Webhooks are failing for 4 subscribers at once' });
  expect(await after('30 minutes')).toEqual([]);

  // It ends. One endpoint has not been tried since, and one is really broken.
  const [a, b, waiting, broken] = failing;
  for (const each of [a, b, waiting]) each.receiver.respondWith(200);
  await fail(a, b);
  await fail(broken);
  expect(subjects(await after('5 minutes'))).toEqual([`Webhooks for d: ${broken.host} is failing`]);
});

test('a few failing endpoints among many are warned, and are no outage', async () => {
  const all = await Promise.all(
    [500, 500, 500, 200, 200, 200].map((status, n) => subscriber(`s${n}`, status, PATIENT)),
  );
  await fail(...all);
  await after('15 minutes');
  const mails = await after('5 minutes');
  expect(mails.flatMap(({ recipients }) => recipients).sort()).toEqual([0, 1, 2].map((n) => `s${n}@example.com`));
});

test('the admins get the alerts that have no other address, in one mail when there are many', async () => {
  const [first, ...many] = await Promise.all(
    Array.from({ length: 23 }, (_, n) => subscriber(`s${n}`, 500, { alertEmails: [] })),
  );
  await reject(first);
  const [single] = await after('5 minutes');
  expect(single.recipients).toEqual([ADMIN]);
  expect(single.text).toContain('because s0 has no owner or alert address');

  await reject(...many);
  const mails = await after('5 minutes');
  expect(mails).toMatchObject([{ recipients: [ADMIN], subject: 'Webhook alerts for 22 subscribers' }]);
  expect(mails[0].text).toContain('And 2 more subscribers, with 2 deliveries failed.');
});

test('the admins get a digest across subscribers, at most daily', async () => {
  const [a, b] = [await subscriber('a', 500), await subscriber('b', 404)];
  const digests = async (interval) => (await after(interval)).filter(({ recipients }) => recipients[0] === ADMIN);
  await reject(a, a, b);
  expect(await digests('55 minutes')).toEqual([]);
  const [digest] = await digests('5 minutes');
  expect(digest.subject).toBe('Webhook digest: 3 deliveries failed for 2 subscribers');
  expect(digest.text).toContain('2 deliveries ran out of retries: 2 × Server error.');
  await reject(b);
  expect(await digests('23 hours')).toEqual([]);
  expect(subjects(await digests('1 hour'))).toEqual(['Webhook digest: 1 delivery failed for 1 subscriber']);
});

test('nothing is mailed about a deleted subscriber', async () => {
  await reject(await subscriber('shop', 500));
  await call('DELETE', '/app/shop');
  expect(await after('2 hours')).toEqual([]);
});

test('a mail that cannot be queued loses no failure', async () => {
  await reject(await subscriber('shop', 500));
  await hookwell.sql(`alter table hookwell.mail add constraint broken check (false);
    update hookwell.alert_item set first_at = first_at - interval '5 minutes'`);
  expect((await hookwell.cron()).body.failedJobs).toEqual(['alerts']);
  await hookwell.sql('alter table hookwell.mail drop constraint broken');
  expect(subjects(await run())).toEqual([expect.stringContaining('1 delivery to')]);
});
