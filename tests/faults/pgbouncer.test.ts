import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/programs.js';
import { freePort } from '../support/ports';
import { createDatabase, unprivileged } from '../support/postgres';
import { startProgram } from '../support/program';
import { hookwellForTest, range, scene } from '../support/scene';

async function throughPgBouncer(databaseUrl) {
  const url = new URL(databaseUrl);
  const [folder, port] = [mkdtempSync('/tmp/hookwell-pgbouncer-'), await freePort()];
  chmodSync(folder, 0o755);
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${url.port} user=postgres`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    'default_pool_size = 3',
  ];
  writeFileSync(`${folder}/pgbouncer.ini`, lines.join('\n'));
  const bouncer = await startProgram(findProgram('pgbouncer'), [`${folder}/pgbouncer.ini`], /process up/, unprivileged);
  onTestFinished(() => bouncer.kill().then(() => rmSync(folder, { recursive: true })));
  return Object.assign(url, { port }).href;
}

test('two processes migrate, publish, retry, keep order and resend through PgBouncer in transaction mode', async () => {
  const databaseUrl = await throughPgBouncer(await createDatabase());
  const hookwell = await hookwellForTest({ databaseUrl, env: { RETRY_SCHEDULE: '50ms' } });
  const servers = [hookwell, await hookwell.another()];
  const failing = await scene(hookwell, 500);
  const ordered = await failing.addEndpoint(200, { ordered: true });
  for (const n of range(30)) await failing.publish({ n }, {}, servers[n % 2]);

  const [failed] = await failing.settled('failed', 30);
  await ordered.settled('delivered', 30);
  expect([failing.receiver.requests.length, ordered.arrived()]).toEqual([60, range(30)]);
  failing.receiver.respondWith(200);
  await failing.resend(failed.event_id);
  await failing.settled('delivered');
  expect(new Date((await failing.call('GET', failing.path)).createdAt)).toEqual((await failing.row()).created_at);
  expect(servers.map((server) => server.output()).join('')).not.toMatch(/"level":"(warn|error)"/);
});
