import { expect, onTestFinished, test } from 'vitest';
import { holdOpen } from '../support/postgres';
import { hookwellForTest, range, scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

const LOCKED = 'Another session holds a lock in the database.';

async function lock(hookwell, table) {
  const unlock = await holdOpen(hookwell.env.DATABASE_URL, `lock table hookwell.${table}`);
  onTestFinished(unlock);
  return unlock;
}

test('while events are locked, publishes are refused with the cause, and none of them is sent later', async () => {
  const hookwell = await hookwellForTest();
  const { app, publish, arrived } = await scene(hookwell);
  const unlock = await lock(hookwell, 'event');

  // Too many for one statement, so most wait behind those that are blocked.
  const messages = range(1000).map((n) => ({ app, eventType: 'order.paid', payload: { n } }));
  const began = Date.now();
  const [health, ...answers] = await Promise.all([
    hookwell.api('GET', '/health'),
    ...range(20).map(() => hookwell.api('POST', '/batch/msg', { messages })),
    ...range(50).map((n) => hookwell.api('POST', `/app/${app}/msg`, { eventType: 'order.paid', payload: { n } })),
  ]);
  // Each of the ten statements would wait out its own three seconds, two at a time.
  expect(Date.now() - began).toBeLessThan(14_000);
  expect([health.status, health.body.detail]).toEqual([503, LOCKED]);
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.detail}`))).toEqual(
    new Set([`503 ${LOCKED} Try again shortly.`]),
  );

  await unlock();
  await publish({ n: -1 });
  await workerHasRun(hookwell);
  expect(arrived()).toEqual([-1]);
  expect((await hookwell.api('GET', '/health')).body).toEqual({ status: 'ok' });
});

test('while attempts are locked, abandoned reads stop neither publishing nor leases, and the stuck worker shows', async () => {
  const hookwell = await hookwellForTest();
  const { app, id, arrived, settled } = await scene(hookwell, 200, {}, { uid: 'acme' });
  const unlock = await lock(hookwell, 'attempt');
  const abandonedRead = () =>
    fetch(`${hookwell.url}/api/v1/app/${app}/attempt/endpoint/${id}`, {
      headers: { authorization: `Bearer ${hookwell.apiKey}` },
      signal: AbortSignal.timeout(500),
    }).catch(() => {});

  // The worker counts as stuck only after longer than a lease lasts.
  let count = 0;
  const statuses = new Set();
  const stuck = await until('the worker shows as stuck', async () => {
    await Promise.all(range(10).map(abandonedRead));
    const event = { eventType: 'order.paid', payload: { n: count++ }, application: { name: 'Acme' } };
    statuses.add((await hookwell.api('POST', '/app/acme/msg', event)).status);
    const { status, body } = await hookwell.api('GET', '/health/worker');
    return status === 503 && body.detail;
  });
  expect(statuses).toEqual(new Set([202]));
  expect(stuck).toMatch(new RegExp(`^Recording attempts has not succeeded for \\d+ s. ${LOCKED}$`));
  const health = await hookwell.api('GET', '/health');
  expect([health.status, health.body.warning]).toEqual([200, expect.stringContaining('Recording attempts')]);

  await unlock();
  await settled('delivered', count);
  expect(arrived().sort((a, b) => a - b)).toEqual(range(count));
  expect((await hookwell.api('GET', '/health/worker')).body).toEqual({ status: 'ok' });
});

test('health warns, and the worker’s health fails, while nothing sends', async () => {
  const hookwell = await hookwellForTest({ env: { WORKER: 'off' } });
  const warning = 'Neither a worker nor the cron route is sending.';
  expect(await hookwell.api('GET', '/health')).toMatchObject({ status: 200, body: { status: 'ok', warning } });
  expect(await hookwell.api('GET', '/health/worker')).toMatchObject({ status: 503, body: { detail: warning } });
  await hookwell.cron();
  expect((await hookwell.api('GET', '/health/worker')).status).toBe(200);
  expect(await hookwell.sql('select from hookwell.event')).toEqual([]);
});
