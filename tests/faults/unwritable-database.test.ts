import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, mkdtempSync, rmdirSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query, startPostgres, unprivileged } from '../support/postgres';
import { hookwellForTest, scene } from '../support/scene';
import { until } from '../support/until';

/** Mounting needs root on Linux. */
const withDisk = test.runIf(process.platform === 'linux' && process.getuid() === 0);

function smallDisk(megabytes) {
  const folder = mkdtempSync('/tmp/hookwell-disk-');
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', folder]);
  onTestFinished(() => (execFileSync('umount', ['--lazy', folder]), rmdirSync(folder)));
  return { folder, grow: () => execFileSync('mount', ['-o', 'remount,size=500m', folder]) };
}

async function fillAndRecover(hookwell, disk) {
  const { app, arrived, publish } = await scene(hookwell);
  const accepted = [];
  let answer;
  for (let n = 0; n < 500; n++) {
    const payload = { n, noise: randomBytes(300_000).toString('base64') };
    answer = await hookwell.api('POST', `/app/${app}/msg?with_content=false`, { eventType: 'order.paid', payload });
    if (answer.status !== 202) break;
    accepted.push(n);
  }
  expect([answer.status, answer.body.detail]).toEqual([503, 'The database’s disk is full. Try again shortly.']);
  const health = await hookwell.api('GET', '/health');
  expect([health.status, health.body.detail]).toEqual([503, 'The database’s disk is full.']);

  disk.grow();
  await until('health', async () => (await hookwell.api('GET', '/health')).status === 200);
  await publish({ n: -1 });
  expect(accepted.length).toBeGreaterThan(0);
  await until('every accepted event', () => [...accepted, -1].every((n) => arrived().includes(n)));
}

withDisk('a full disk under PostgreSQL is named, and work goes on once there is room', async () => {
  const disk = smallDisk(20);
  chownSync(disk.folder, unprivileged.uid, unprivileged.gid);
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  await query(postgres.url, `create tablespace small location '${disk.folder}'`);
  const databaseUrl = await createDatabase(postgres.url, 'tablespace small');
  await fillAndRecover(await hookwellForTest({ databaseUrl }), disk);
});

// The tables fit, and the log's second file does not, which ends a PostgreSQL server.
withDisk('the embedded database recovers by itself from a disk that its log has filled', async () => {
  const disk = smallDisk(55);
  const hookwell = await hookwellForTest({ embedded: true, env: { DATA_DIR: `${disk.folder}/data` } });
  await fillAndRecover(hookwell, disk);
  expect(hookwell.output()).toMatch(/PANIC.*pg_wal.*The embedded database has stopped/);
  expect(await hookwell.kill('SIGTERM')).toBe(0);
});

test('a standby is named, and work goes on once it is promoted', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const hookwell = await hookwellForTest({ databaseUrl: postgres.url });
  const { app, publish, settled } = await scene(hookwell);
  await postgres.crash();
  writeFileSync(`${postgres.folder}/standby.signal`, '');
  await postgres.start();

  const cause = 'The database is read-only, as a standby is.';
  await expect.poll(() => hookwell.api('GET', '/health')).toMatchObject({ status: 503, body: { detail: cause } });
  const refused = await hookwell.api('POST', `/app/${app}/msg`, { eventType: 'order.paid', payload: {} });
  expect([refused.status, refused.body.detail]).toEqual([503, `${cause} Try again shortly.`]);

  await query(postgres.url, 'select pg_promote()');
  expect((await hookwell.api('GET', '/health')).status).toBe(200);
  await publish();
  await settled('delivered');
});
