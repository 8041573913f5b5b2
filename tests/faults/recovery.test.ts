import { expect, test } from 'vitest';
import { hookwellForTest, scene } from '../support/scene';
import { until } from '../support/until';

test('50,000 deliveries recover completely across a kill -9', { timeout: 300_000 }, async () => {
  const hookwell = await hookwellForTest();
  const { app, path, call, patch, publishMany, receiver, arrived } = await scene(hookwell, 200, { disabled: true });
  await publishMany(50_000);
  await patch({ disabled: false });
  const task = await call('POST', `${path}/recover`, { since: new Date(Date.now() - 3_600_000) });
  await receiver.waitFor(5000);
  await hookwell.kill('SIGKILL');
  expect(receiver.requests.length).toBeLessThan(50_000);

  // The other fault tests wait for leases to lapse by themselves.
  await hookwell.sql('update hookwell.queue set leased_until = now() where lease is not null');
  await hookwell.restart();
  await until('the end', async () => (await call('GET', `/background-task/${task.id}`)).status === 'finished', 240_000);
  expect(new Set(arrived()).size).toBe(50_000);
  expect(await hookwell.sql('select delivered, failed from hookwell.recovery where subscriber_id = $1', [app])).toEqual(
    [{ delivered: 50_000, failed: 0 }],
  );
});
