import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { hookwellForTest, scene } from '../support/scene';
import { until } from '../support/until';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: '1h' } });
afterAll(() => hookwell.stop());

/** A transaction that stands for a recording which is half done. */
async function beginRecording() {
  const client = new pg.Client(hookwell.env.DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('begin');
  const blocked = () =>
    hookwell.sql('select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))', [client.processID]);
  return {
    query: (text, ...values) => client.query(text, values),
    isWaitedFor: () => until('a wait for the recording', async () => (await blocked()).length),
  };
}

const attempted = ({ deliveries }) => until('an attempt', async () => (await deliveries())[0].attempt_count === 1);

test('a recovery leaves out a delivery that succeeds after it was picked', async () => {
  const endpoint = await scene(hookwell, 500);
  const { id, path, call, publish, deliveries, receiver } = endpoint;
  await publish();
  await attempted(endpoint);
  const recording = await beginRecording();
  await recording.query('delete from hookwell.queue where endpoint_id = $1', id);
  await recording.query(`update hookwell.delivery set status = 'delivered' where endpoint_id = $1`, id);
  const task = await call('POST', `${path}/recover`, { since: new Date(Date.now() - 3_600_000) });
  await recording.isWaitedFor();
  await recording.query('commit');
  await until('its end', async () => (await call('GET', `/background-task/${task.id}`)).status === 'finished');
  expect(await deliveries()).toMatchObject([{ status: 'delivered' }]);
  expect(receiver.requests).toHaveLength(1);
});

test.each([
  ['queue', 0],
  ['queue', 1],
  ['delivery', 0],
  ['delivery', 1],
])('a cancel that waits for a recording’s %s row %i holds no row that it needs next', async (table, held) => {
  const first = await scene(hookwell, 500);
  const endpoints = [first, await first.addEndpoint(500)];
  const event = await first.publish();
  await Promise.all(endpoints.map(attempted));
  const recording = await beginRecording();
  await recording.query(`select from hookwell.${table} where endpoint_id = $1 for update`, endpoints[held].id);
  const cancelled = first.call('POST', `/app/${first.app}/msg/${event.id}/cancel`);
  await recording.isWaitedFor();
  const { rowCount } = await recording.query(
    'select from hookwell.queue where event_id = $1 for update skip locked',
    event.id,
  );
  await recording.query('commit');
  await cancelled;
  expect(rowCount).toBe(2);
  for (const { deliveries } of endpoints) expect(await deliveries()).toMatchObject([{ skip_reason: 'cancelled' }]);
});

test('a stop waits for a request whose endpoint has a longer timeout than REQUEST_TIMEOUT', async () => {
  const stopping = await hookwellForTest({ env: { REQUEST_TIMEOUT: '1ms' } });
  let answer;
  const { publish, receiver, deliveries } = await scene(stopping, () => new Promise((given) => (answer = given)), {
    timeoutSeconds: 120,
  });
  await publish();
  await receiver.waitFor(1);
  const exit = stopping.kill('SIGTERM');
  // The receiver takes longer than REQUEST_TIMEOUT and the ten seconds for recording.
  await Promise.race([exit, sleep(11_500)]);
  answer(200);
  expect(await exit).toBe(0);
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
});

test('a call of the cron route times out a request that would outlast it, so that it is logged and exhausted', async () => {
  const idle = await hookwellForTest({ env: { WORKER: 'off' } });
  const { publish, receiver, settled } = await scene(idle, 'hang', { timeoutSeconds: 120, retrySchedule: 'none' });
  await publish();
  const authorization = `Bearer ${idle.env.CRON_SECRET}`;
  await until('a call that has time to send', async () => {
    await idle.api('POST', '/api/cron/retries?budget=4s', undefined, { authorization });
    return receiver.requests.length;
  });
  expect(await settled('failed')).toMatchObject([{ cause: 'timeout', attempt_count: 1 }]);
  expect((await idle.sql('select duration_ms from hookwell.attempt'))[0].duration_ms).toBeLessThan(10_000);
  expect(receiver.requests).toHaveLength(1);
});

test('late in a call of the cron route, an endpoint whose timeout no longer fits is left for the next', async () => {
  const idle = await hookwellForTest({ env: { WORKER: 'off', REQUEST_TIMEOUT: '100ms' } });
  const fields = { timeoutSeconds: 120, ordered: true };
  const { publishMany, receiver, deliveries } = await scene(idle, () => sleep(4100, 200), fields);
  await publishMany(2);
  const authorization = `Bearer ${idle.env.CRON_SECRET}`;
  const { body } = await idle.api('POST', '/api/cron/retries?budget=8s', undefined, { authorization });
  expect(body.done).toBe(false);
  expect(receiver.requests.length).toBeLessThan(2);
  expect((await deliveries())[1]).toMatchObject({ status: 'pending', attempt_count: 0 });
});
