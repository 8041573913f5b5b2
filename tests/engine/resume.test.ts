import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

let hookwell;
beforeAll(async () => void (hookwell = await startHookwell({ env: { RETRY_SCHEDULE: '1h,1h' } })));
afterAll(() => hookwell?.stop());

const retries = (endpointId) =>
  hookwell.sql('select step, due_at from hookwell.queue where endpoint_id = $1 and step > 0', [endpointId]);

describe.each([
  ['endpoint', ({ patch }, paused) => patch({ paused })],
  ['subscriber', ({ call, app }, paused) => call('PATCH', `/app/${app}`, { paused })],
  ['install', ({ call }, paused) => call('PUT', '/sending', { paused })],
])('resuming the %s', (_level, pause) => {
  test('sends what failed before the pause, and frees an ordered line', async () => {
    const line = await scene(hookwell, 500, { ordered: true });
    await line.publishMany(3);
    await until('the first failure', async () => (await retries(line.id)).length === 1);
    await pause(line, true);
    line.receiver.respondWith(200);
    await pause(line, false);
    await line.settled('delivered', 3);
    expect(line.arrived()).toEqual([0, 0, 1, 2]);
  });

  test('spends no attempt, sends no scheduled event early, and does nothing without a pause', async () => {
    const plain = await scene(hookwell, 500);
    await plain.publish({ n: 0 });
    await plain.publish({ n: 9 }, { deliverAt: new Date(Date.now() + 3_600_000) });
    await until('the first failure', async () => (await retries(plain.id)).length === 1);
    const schedule = await retries(plain.id);

    await pause(plain, false);
    await until('the catch-up job', async () => !(await plain.row()).catch_up_due);
    await workerHasRun(hookwell);
    expect(plain.arrived()).toEqual([0]);

    await pause(plain, true);
    await pause(plain, false);
    await until('the second failure', async () => (await plain.deliveries())[0].attempt_count === 2);
    expect(await retries(plain.id)).toEqual(schedule);
    expect(plain.arrived()).toEqual([0, 0]);
  });
});
