import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { hookwellForTest, range, scene } from '../support/scene';
import { until } from '../support/until';

/** Reads all and never answers. It keeps nothing, unlike the usual receiver. */
async function startHanging() {
  const seen = { connections: 0 };
  const server = net.createServer((socket) => {
    seen.connections++;
    socket
      .on('error', () => {})
      .resume()
      .unref();
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

// It reads /proc.
test.runIf(process.platform === 'linux')(
  'with 1 MiB payloads and 1,000 hanging endpoints, memory and sockets stay bounded and others are served',
  { timeout: 300_000 },
  async () => {
    const hookwell = await hookwellForTest({ env: { REQUEST_TIMEOUT: '3s' } });
    const hanging = await startHanging();
    const healthy = await scene(hookwell);
    const { call } = healthy;
    const apps = await Promise.all(
      range(50).map(async () => {
        const { id } = await call('POST', '/app', { name: 'Hanging' });
        for (const n of range(20)) await call('POST', `/app/${id}/endpoint`, { url: `${hanging.url}/${n}` });
        return id;
      }),
    );

    let mostFiles = 0;
    const watch = setInterval(
      () => (mostFiles = Math.max(mostFiles, readdirSync(`/proc/${hookwell.pid()}/fd`).length)),
      100,
    );
    onTestFinished(() => clearInterval(watch));
    const large = `{"eventType":"report","payload":"${randomBytes(2 ** 19 - 1).toString('hex')}"}`;
    const publish = (app, body) => call('POST', `/app/${app}/msg?with_content=false`, body);
    await Promise.all([
      ...range(300).map((n) => publish(apps[n % 50], large)),
      ...apps.map(async (app) => {
        for (const _ of range(20)) await publish(app, { eventType: 'order.paid', payload: {} });
      }),
    ]);
    await Promise.all([publish(healthy.app, large), healthy.publish()]);
    await healthy.settled('delivered', 2);
    await until('several rounds of timeouts', () => hanging.seen.connections > 2500, 200_000);

    const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${hookwell.pid()}/status`, 'utf8'))[1]);
    console.table({ 'peak memory (MB)': Math.round(peakKiB * 0.001024), 'most open files': mostFiles });
    expect(peakKiB * 1024).toBeLessThan(1e9);
    expect(mostFiles).toBeLessThan(4500);
  },
);
