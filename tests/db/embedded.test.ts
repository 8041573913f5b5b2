import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hookwellForTest, range, scene } from '../support/scene';

test('the embedded database’s log is cut back, also in a process without a worker', async () => {
  const hookwell = await hookwellForTest({ embedded: true, env: { WORKER: 'off' } });
  const { app, call } = await scene(hookwell);
  // Ten of the log's files of 16 MiB.
  for (const _ of range(160)) {
    const payload = { noise: randomBytes(750_000).toString('base64') };
    await call('POST', `/app/${app}/msg?with_content=false`, { eventType: 'order.paid', payload });
  }
  const files = () => readdirSync(`${hookwell.env.DATA_DIR}/database/pg_wal`).filter((name) => /^\d/.test(name));
  await expect.poll(() => files().length).toBeLessThanOrEqual(6);
});

test.runIf(process.platform === 'linux')('on Alpine the folder is locked by flock, until its holder dies', async () => {
  // The addon's loader knows Alpine by this file, and then finds no build.
  const folder = mkdtempSync(join(tmpdir(), 'hookwell-alpine-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    `${folder}/alpine.cjs`,
    `const fs = require('node:fs'), { existsSync } = fs;
     fs.existsSync = (file) => file === '/etc/alpine-release' || existsSync(file);`,
  );
  const hookwell = await hookwellForTest({ embedded: true, env: { NODE_OPTIONS: `--require ${folder}/alpine.cjs` } });
  await expect(hookwell.another()).rejects.toThrow('in use by another Hookwell process');
  await expect(hookwell.another({ PATH: folder })).rejects.toThrow('needs the `flock` program');
  await hookwell.kill('SIGKILL');
  await hookwell.restart();
  expect((await hookwell.api('GET', '/health')).status).toBe(200);
});
