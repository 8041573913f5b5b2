import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '@/lib/config';
import { diffSchema } from '../../scripts/schema-diff.js';
import { startHookwell } from '../support/hookwell';
import { createDatabase } from '../support/postgres';
import { hookwellForTest, range, scene } from '../support/scene';
import { until } from '../support/until';

test('the migrations agree with prisma/schema, and stay in their own schema', async () => {
  const hookwell = await hookwellForTest();
  expect(await diffSchema(hookwell.env.DATABASE_URL)).toContain('This is an empty migration');
  expect(await hookwell.sql(`select relname from pg_class where relnamespace = 'public'::regnamespace`)).toEqual([]);

  await hookwell.sql('alter table hookwell.event drop column test');
  expect(await diffSchema(hookwell.env.DATABASE_URL)).toContain('ADD COLUMN');
});

test('three processes can migrate at once, and a wrong key or a newer database stops the start', async () => {
  const options = { databaseUrl: await createDatabase(), env: { SECRET_KEY: 'k'.repeat(32) } };
  const [hookwell] = await Promise.all(range(3).map(() => hookwellForTest(options)));
  await expect(hookwell.another({ SECRET_KEY: 'x'.repeat(32) })).rejects.toThrow('SECRET_KEY is not the key');
  await hookwell.sql(
    `insert into hookwell._prisma_migrations (id, checksum, migration_name) values ('', '', '30000_later')`,
  );
  await expect(hookwell.another()).rejects.toThrow('A newer Hookwell');
});

test('the embedded database is locked, syncs each publish, and keeps it through kill -9', async () => {
  const hookwell = await hookwellForTest({ embedded: true, env: { WORKER: 'off' } });
  await expect(hookwell.another()).rejects.toThrow('in use by another Hookwell process');

  const [spy, syncs] = ['spy.cjs', 'syncs'].map((name) => join(dirname(hookwell.env.DATA_DIR), name));
  writeFileSync(
    spy,
    `const fs = require('node:fs'), { fsyncSync } = fs;
     fs.fsyncSync = (fd) => (fs.appendFileSync(${JSON.stringify(syncs)}, '.'), fsyncSync(fd));
     require('node:module').syncBuiltinESMExports();`,
  );
  await hookwell.restart({ NODE_OPTIONS: `--require ${spy}` });
  const { publish, arrived } = await scene(hookwell);
  const before = readFileSync(syncs).length;
  for (const n of range(20)) await publish({ n });
  expect(readFileSync(syncs).length - before).toBeGreaterThanOrEqual(20);

  await hookwell.kill('SIGKILL');
  await hookwell.restart({ WORKER: 'on' });
  await until('all twenty', () => arrived().length === 20);
  expect(arrived().sort((a, b) => a - b)).toEqual(range(20));
});

test.each([
  [{ PORT: 'http' }, 'PORT'],
  [{ RETRY_SCHEDULE: '5,30' }, 'RETRY_SCHEDULE'],
  [{ REQUEST_TIMEOUT: '15' }, 'REQUEST_TIMEOUT'],
  [{ ALLOWED_SUBNETS: '10/8' }, 'ALLOWED_SUBNETS'],
  [{ APP_URL: 'hooks.example.com' }, 'APP_URL'],
  [{ DATABASE_URL: 'postgresql://db/x' }, 'SECRET_KEY: Required with DATABASE_URL'],
  [{ SMTP_URL: 'smtp://mail' }, 'APP_URL: Required with SMTP_URL'],
])('the setting %j is refused by name', (env, named) => {
  expect(() => readConfig(env)).toThrow(named);
});

test('settings read the same with spaces, capitals and blanks, and a bad one stops the start', async () => {
  const clean = readConfig({ WORKER: 'off', RETRY_SCHEDULE: '5s,2m', ALLOWED_SUBNETS: 'loopback,10.0.0.1/32' });
  expect(
    readConfig({ WORKER: ' OFF ', RETRY_SCHEDULE: '5 S, 2m,', ALLOWED_SUBNETS: 'Loopback, 10.0.0.1', PORT: '' }),
  ).toEqual(clean);
  await expect(startHookwell({ env: { WORKER: 'maybe' } })).rejects.toThrow('WORKER');
});

test('a .env with a BOM, Windows line ends and a line of spaces loses no setting', async () => {
  const hookwell = await hookwellForTest({ env: { API_KEY: undefined } });
  writeFileSync(
    join(dirname(hookwell.env.DATA_DIR), '.env'),
    '\uFEFFWORKER=off\r\n  \r\nAPI_KEY=from-the-file-0123456789\r\n',
  );
  await hookwell.restart();
  const authorization = 'Bearer from-the-file-0123456789';
  expect((await hookwell.api('GET', '/app', undefined, { authorization })).status).toBe(200);
});
