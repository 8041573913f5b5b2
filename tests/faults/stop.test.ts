import { once } from 'node:events';
import net from 'node:net';
import { expect, test } from 'vitest';
import { hookwellForTest, scene } from '../support/scene';

test('a connection that never sends a request does not hold up a clean stop', async () => {
  const hookwell = await hookwellForTest();
  const silent = net.connect(Number(hookwell.env.PORT), '127.0.0.1').on('error', () => {});
  await once(silent, 'connect');
  await hookwell.api('GET', '/health');
  expect(await hookwell.kill('SIGTERM')).toBe(0);
  silent.destroy();
});

test('a long call of the cron route ends early at a stop, with all that it sent recorded', async () => {
  const hookwell = await hookwellForTest({ env: { WORKER: 'off' } });
  const { publishMany, receiver } = await scene(hookwell, 200, { throttleRate: 2 });
  await publishMany(200);
  const call = hookwell.cron();
  await receiver.waitFor(1);
  expect(await hookwell.kill('SIGTERM')).toBe(0);
  expect((await call).body).toMatchObject({ done: false, delivered: receiver.requests.length });
  expect(await hookwell.sql('select from hookwell.queue where lease is null')).toHaveLength(
    200 - receiver.requests.length,
  );
});
