import { Webhook } from 'standardwebhooks';
import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { hookwellForTest, range, scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

// The database runs in Asia/Kathmandu and the server in America/Denver.
const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: '60s,1h' } });
afterAll(() => hookwell.stop());

const failTimes = (times) => (_request, _response, count) => (count <= times ? 500 : 200);

/** The queue row once attempt number `count` is recorded, with the wait that it was given. */
const waiting = (endpointId, count = 1) =>
  until('a waiting retry', async () => {
    const [row] = await hookwell.sql(
      `select q.step, q.due_at, extract(epoch from q.due_at - d.updated_at)::float8 as seconds
       from hookwell.queue q join hookwell.delivery d using (event_id, endpoint_id)
       where endpoint_id = $1 and lease is null and attempt_count = $2`,
      [endpointId, count],
    );
    return row;
  });

const failingFor = (id, time) =>
  hookwell.sql('update hookwell.endpoint set failing_since = now() - $2::interval where id = $1', [id, time]);

test('a receiver that fails twice gets the third try, none of them early', async () => {
  const { publish, receiver, settled } = await scene(hookwell, failTimes(2), { retrySchedule: '300ms,1s' });
  await publish();
  expect((await settled('delivered'))[0].attempt_count).toBe(3);
  const [first, second, third] = receiver.requests.map(({ at }) => at);
  expect(second - first).toBeGreaterThanOrEqual(239);
  expect(third - second).toBeGreaterThanOrEqual(799);
});

test('a 60 s wait is 60 s give or take a fifth, in the queue and in the API, whatever the time zones', async () => {
  const { app, id, publish, call, row } = await scene(hookwell, 500);
  const event = await publish();
  const { seconds, due_at } = await waiting(id);
  expect(Math.abs(seconds - 60)).toBeLessThanOrEqual(12);
  const [{ nextAttempt, createdAt }] = (await call('GET', `/app/${app}/msg/${event.id}/endpoint`)).data;
  expect(new Date(nextAttempt)).toEqual(due_at);
  expect(new Date(createdAt)).toEqual((await row()).created_at);
  expect(Math.abs(Date.parse(createdAt) - Date.now())).toBeLessThan(600_000);
});

test.each([
  ['90', 90, 90],
  ['-1', 48, 72],
  ['315360000', 3600, 3600],
])('Retry-After: %s makes the wait %d to %d seconds', async (value, least, most) => {
  const { id, publish } = await scene(hookwell, { status: 429, headers: { 'retry-after': value } });
  await publish();
  const { seconds } = await waiting(id);
  expect(seconds >= least && seconds <= most, `${seconds} s`).toBe(true);
});

test('a failed resend leaves the schedule, and a good one ends it', async () => {
  const { id, publish, resend, receiver, settled } = await scene(hookwell, 500);
  const event = await publish();
  const before = await waiting(id);
  await resend(event.id);
  expect(await waiting(id, 2)).toMatchObject({ step: 1, due_at: before.due_at });
  receiver.respondWith(200);
  await resend(event.id);
  await settled('delivered');
  expect(await hookwell.sql('select from hookwell.queue where endpoint_id = $1', [id])).toEqual([]);
});

test('a retry after a rotation has the same id and body, a fresh time and the current key', async () => {
  const { id, path, call, publish, receiver } = await scene(hookwell, failTimes(1));
  await publish({ n: 1 });
  await waiting(id);
  const { key } = await call('POST', `${path}/secret/rotate`, { gracePeriodSeconds: 0 });
  const stamp = (request) => Number(request.headers['webhook-timestamp']);
  await until('the next second', () => Date.now() / 1000 >= stamp(receiver.requests[0]) + 1);
  await hookwell.sql('update hookwell.queue set due_at = now() where endpoint_id = $1', [id]);
  const [first, second] = await receiver.waitFor(2);
  expect([second.headers['webhook-id'], second.body]).toEqual([first.headers['webhook-id'], first.body]);
  expect(stamp(second)).toBeGreaterThan(stamp(first));
  expect(second.headers['webhook-signature']).not.toContain(' ');
  new Webhook(key).verify(second.body, second.headers);
});

test('when an endpoint rejects every second event, each delivery keeps its schedule', async () => {
  const { publish, settled, receiver } = await scene(hookwell, ({ body }) => (JSON.parse(body).n % 2 ? 500 : 200));
  for (const n of range(10)) await publish({ n });
  await settled('delivered', 5);
  await workerHasRun(hookwell);
  expect((await settled('pending', 5)).map((row) => row.attempt_count)).toEqual([1, 1, 1, 1, 1]);
  expect(receiver.requests).toHaveLength(10);
});

test('a success after five failing minutes brings waiting retries forward, hourly and for free', async () => {
  const { id, publish, receiver, settled } = await scene(hookwell, 500, { retrySchedule: '1h' });
  for (const n of range(3)) await publish({ n });
  await until('three failures', async () => (await settled('pending', 3)).every((row) => row.attempt_count === 1));
  const dueTimes = () =>
    hookwell.sql('select due_at, step from hookwell.queue where endpoint_id = $1 order by event_id', [id]);
  const [stubborn] = await dueTimes();

  receiver.respondWith(({ body }) => (JSON.parse(body).n === 0 ? 500 : 200));
  await failingFor(id, '6 minutes');
  await publish({ n: 3 });
  await settled('delivered', 3);
  await waiting(id, 2);
  expect(await dueTimes()).toEqual([stubborn]);

  await failingFor(id, '6 minutes');
  await publish({ n: 4 });
  await settled('delivered', 4);
  await workerHasRun(hookwell);
  expect(receiver.requests).toHaveLength(8);
});

test('a backlog behind a hanging endpoint fails once a whole schedule has passed', async () => {
  const { id, publishMany, settled, row, receiver } = await scene(hookwell, 'hang', { timeoutSeconds: 1 });
  await publishMany(300);
  await until('a timeout', async () => (await row()).failing_since);
  await failingFor(id, '2 hours');
  await hookwell.sql(`update hookwell.queue set queued_at = now() - interval '2 hours' where endpoint_id = $1`, [id]);
  const failed = await until('most to fail', async () => {
    const rows = await hookwell.sql(`select cause from hookwell.notice where endpoint_id = $1 and kind = 'exhausted'`, [
      id,
    ]);
    return rows.length > 200 && rows;
  });
  expect(new Set(failed.map(({ cause }) => cause))).toEqual(new Set(['timeout']));
  await settled('failed', failed.length);
  expect(receiver.requests.length).toBeLessThan(100);
});

test('with WORKER=off nothing is sent until the cron route is called, which drives the retries too', async () => {
  const idle = await hookwellForTest({ env: { WORKER: 'off', RETRY_SCHEDULE: '1h,1h' } });
  const { publish, receiver, settled } = await scene(idle, failTimes(2));
  await publish();
  expect((await idle.api('GET', '/api/cron/retries')).status).toBe(401);
  expect((await idle.api('POST', '/api/cron/retries', undefined, { authorization: '' })).status).toBe(401);
  expect(receiver.requests).toHaveLength(0);

  const comeDue = () => idle.sql('update hookwell.queue set due_at = now()');
  expect((await idle.cron()).body).toMatchObject({ delivered: 0, failedAttempts: 1, done: true, failedJobs: [] });
  expect((await idle.cron()).body).toMatchObject({ delivered: 0, failedAttempts: 0 });
  await comeDue();
  await Promise.all([idle.cron(), idle.cron(), idle.cron()]);
  expect(receiver.requests).toHaveLength(2);
  await comeDue();
  expect((await idle.cron()).body).toMatchObject({ delivered: 1, failedAttempts: 0 });
  await settled('delivered');
});

test('the cron route stops claiming before its budget ends, and refuses everyone without a secret', async () => {
  const idle = await hookwellForTest({ env: { WORKER: 'off' } });
  const { publishMany, receiver } = await scene(idle, 200, { throttleRate: 5 });
  await publishMany(200);
  const authorization = `Bearer ${idle.env.CRON_SECRET}`;
  const { body } = await idle.api('POST', '/api/cron/retries?budget=4s', undefined, { authorization });
  expect(body.done).toBe(false);
  expect(receiver.requests.length).toBeLessThanOrEqual(11);

  await idle.restart({ CRON_SECRET: undefined });
  expect((await idle.api('GET', '/api/cron/retries', undefined, { authorization: 'Bearer undefined' })).status).toBe(
    401,
  );
});
