import { afterAll, beforeAll, expect, test } from 'vitest';
import { closePools } from '@/lib/db/pool';
import { exportDeliveries } from '@/lib/operations/deliveries/export-deliveries';
import { listChoices } from '@/lib/operations/deliveries/list-choices';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { getEndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { getStats } from '@/lib/operations/stats/get-stats';
import { startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';

const admin = { kind: 'admin', role: 'admin', id: 'usr_admin', label: 'admin@example.com' };
const memberOf = (app) => ({ kind: 'member', id: 'usr_member', label: 'dev@example.com', roles: { [app]: 'owner' } });

let hookwell, receiver;

beforeAll(async () => {
  [hookwell, receiver] = await Promise.all([startHookwell(), startReceiver()]);
  Object.assign(process.env, { DATABASE_URL: hookwell.env.DATABASE_URL, SECRET_KEY: hookwell.env.SECRET_KEY });
});
afterAll(async () => {
  await closePools();
  await Promise.all([hookwell.stop(), receiver.stop()]);
});

test('test events count in no figure, whatever their answer', async () => {
  const log = await newLog(hookwell, receiver.url);
  for (const status of [500, 500, 500, 200]) {
    receiver.respondWith(status);
    await hookwell.svix.endpoint.sendExample(log.app, log.endpoint, { eventType: 'test.ping' });
  }
  await log.reach('fail', 'fail', 'fail', 'success');
  const stats = () => getStats(admin, { subscriber: log.app });
  expect(await stats()).toMatchObject({ succeeded: 0, failed: 0, responseTimes: null });
  const { sparkline } = (await getEndpointHealth(admin, log.app)).get(log.endpoint);
  expect(Math.max(...sparkline.succeeded, ...sparkline.failed)).toBe(0);
  expect(await hookwell.svix.endpoint.getStats(log.app, log.endpoint)).toMatchObject({ success: 0, fail: 0 });

  await log.publish();
  await expect.poll(stats).toMatchObject({ succeeded: 1, failed: 0 });
});

test.each(['standard', 'twilio'])(
  'after a URL change, log and CSV say where each delivery went: %s',
  async (scheme) => {
    const [before, after] = [`${receiver.url}before?a=1`, `${receiver.url}after`];
    const log = await newLog(hookwell, before, { retrySchedule: 'none', signatureScheme: scheme });
    receiver.respondWith(({ body }) => (String(body).includes('bad') ? 500 : 200));
    const delivered = await log.publish();
    await log.publish({}, '{"bad":1}');
    const resent = await log.publish({}, '{"bad":2}');
    await log.reach('success', 'fail', 'fail');

    await log.patch({ url: after });
    receiver.respondWith(500);
    // The new URL refuses both, so the first stays delivered to the old one.
    for (const event of [delivered, resent]) await hookwell.svix.messageAttempt.resend(log.app, event, log.endpoint);
    await log.patch({ paused: true });
    await log.publish();

    expect(receiver.requests.at(-1).path.includes('bodySHA256')).toBe(scheme === 'twilio');
    const newestFirst = [after, after, before, before];
    const { data } = await listDeliveries(admin, { subscriber: log.app });
    expect(data.map((row) => row.attemptCount)).toEqual([0, 2, 1, 2]);
    expect(data.map((row) => row.endpointUrl)).toEqual(newestFirst);
    const csv = await new Response(await exportDeliveries(admin, { subscriber: log.app })).text();
    expect(csv.match(/http:[^,]+/g)).toEqual(newestFirst);
  },
);

test("the type filter offers the catalog and a subscriber's own types, and no other's", async () => {
  const [own, other] = [await newLog(hookwell, receiver.url), await newLog(hookwell, receiver.url)];
  await own.publish({ eventType: 'own.old' });
  await own.storeFailures(60, Date.now() + 1000);
  await own.publish({ eventType: 'own.embargoed', deliverAt: new Date(Date.now() + 3_600_000) });
  await other.publish({ eventType: 'other.secret' });
  await hookwell.sql(`insert into hookwell.event_type (name) select 'listed.' || n from generate_series(1, 1200) n`);

  const offered = async (actor) => (await listChoices(actor, { subscriber: own.app })).eventTypes;
  const types = await offered(memberOf(own.app));
  expect(types.filter((name) => name.startsWith('listed.'))).toHaveLength(1200);
  expect(types.filter((name) => !name.startsWith('listed.'))).toEqual(['invoice.paid', 'own.old']);
  expect(await offered(admin)).toEqual(expect.arrayContaining([...types, 'own.embargoed', 'other.secret']));
});
