import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { migrate, readMigrations } from '@/lib/db/migrate';
import { addMigration } from '../../scripts/migration.js';
import { RELEASED_MIGRATIONS } from '../upgrade/releases';
import { createDatabase, holdOpen, query } from '../support/postgres';
import { hookwellForTest, range, scene } from '../support/scene';
import { until } from '../support/until';

process.env.LOG_LEVEL = 'silent';

/** Today's migrations, and one more for each script. */
const withLater = (...scripts) => [
  ...readMigrations(),
  ...scripts.map((script, n) => ({ name: `9000${n}_later`, script, checksum: String(n) })),
];

const waitsForLock = async (url) =>
  (
    await query(
      url,
      `select from pg_stat_activity where datname = current_database()
    and application_name = 'hookwell maintenance' and wait_event_type = 'Lock'`,
    )
  ).length > 0;

test('the released migrations come first, and are unchanged', () => {
  const first = readMigrations().slice(0, RELEASED_MIGRATIONS.length);
  expect(first.map(({ name, checksum }) => ({ name, checksum }))).toEqual(RELEASED_MIGRATIONS);
});

test('`npm run migration` adds a migration with what is missing, and leaves the others alone', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hookwell-migrations-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync('prisma/migrations', folder, { recursive: true });
  writeFileSync(await addMigration('drop', folder), 'alter table hookwell.gate drop column holder_id;');
  const before = readMigrations(folder);

  const file = await addMigration('restore', folder);
  expect(readFileSync(file, 'utf8')).toMatch(/^ALTER TABLE .*"gate" ADD COLUMN +"holder_id" TEXT COLLATE "C";\n$/);
  expect(readMigrations(folder).slice(0, -1)).toEqual(before);
  await expect(addMigration(undefined, folder)).rejects.toThrow('Usage');
});

test('a migration gives way to publishing while a long transaction holds its table, and passes afterwards', async () => {
  const hookwell = await hookwellForTest();
  const url = hookwell.env.DATABASE_URL;
  const { publish, settled } = await scene(hookwell);
  const end = await holdOpen(url, 'select from hookwell.event');
  onTestFinished(end);

  const migrating = migrate(url, withLater('alter table hookwell.event add column later int'));
  for (const n of range(2)) {
    await until('the migration waits', () => waitsForLock(url));
    await publish({ n });
  }
  await end();
  expect(await migrating).toEqual(['90000_later']);
  await settled('delivered', 2);
});

test('an index is built concurrently, by one of three processes, also after a build that was cut short', async () => {
  const hookwell = await hookwellForTest();
  const url = hookwell.env.DATABASE_URL;
  const { publish } = await scene(hookwell);
  const known = withLater(
    '-- No transaction\ncreate index concurrently if not exists later_a on hookwell.event (uid);\n' +
      'create index concurrently if not exists later_b on hookwell.event (test);\n',
  );
  const end = await holdOpen(url, 'lock table hookwell.event in row exclusive mode');
  onTestFinished(end);

  const cutShort = migrate(url, known).catch(String);
  await until('the build waits', () => waitsForLock(url));
  await publish();
  await query(
    url,
    `select pg_terminate_backend(pid) from pg_stat_activity where query like '-- No transaction%later_a%'`,
  );
  expect(await cutShort).toContain('The migration 90000_later failed');
  const indexes = () =>
    query(url, `select indisvalid as valid from pg_index where indexrelid::regclass::text like 'hookwell.later%'`);
  expect(await indexes()).toEqual([{ valid: false }]);

  await end();
  expect((await Promise.all(range(3).map(() => migrate(url, known)))).flat()).toEqual(['90000_later']);
  expect(await indexes()).toEqual([{ valid: true }, { valid: true }]);
});

test('a migration that fails leaves nothing of itself, and those before it stay', async () => {
  const url = await createDatabase();
  const known = withLater('create table hookwell.kept ()', 'create table hookwell.undone (); select 1 / 0');
  await expect(migrate(url, known)).rejects.toThrow('The migration 90001_later failed: division by zero');
  const tables = `select to_regclass('hookwell.kept') is not null as kept, to_regclass('hookwell.undone') as undone`;
  expect(await query(url, tables)).toEqual([{ kept: true, undone: null }]);
  expect(await migrate(url, known.slice(0, -1))).toEqual([]);
});
