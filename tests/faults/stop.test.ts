import { once } from 'node:events';
import net from 'node:net';
import { expect, test } from 'vitest';
import { hookwellForTest } from '../support/scene';

test('a connection that never sends a request does not hold up a clean stop', async () => {
  const hookwell = await hookwellForTest();
  const silent = net.connect(Number(hookwell.env.PORT), '127.0.0.1').on('error', () => {});
  await once(silent, 'connect');
  await hookwell.api('GET', '/health');
  expect(await hookwell.kill('SIGTERM')).toBe(0);
  silent.destroy();
});
