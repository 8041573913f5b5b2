import { hash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type pg from 'pg';
import { packagePath } from '@/lib/package-root';

const HISTORY = `
  create table hookwell._prisma_migrations (
    id varchar(36) primary key,
    checksum varchar(64) not null,
    finished_at timestamptz,
    migration_name varchar(255) not null,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz not null default now(),
    applied_steps_count integer not null default 0
  )`;

const APPLIED = 'select migration_name as name, checksum from hookwell._prisma_migrations';

function readMigrations() {
  const folder = packagePath('prisma/migrations');
  const names = readdirSync(folder).filter((name) => /^\d+_/.test(name));
  return names.sort().map((name) => {
    const script = readFileSync(`${folder}/${name}/migration.sql`, 'utf8').replaceAll('\r\n', '\n');
    return { name, script, checksum: hash('sha256', script) };
  });
}

/** The migrations that the database lacks. It throws if the database has one that this Hookwell does not. */
export async function missingMigrations(connection: pg.ClientBase | pg.Pool) {
  const history = await connection.query(`select where to_regclass('hookwell._prisma_migrations') is not null`);
  const applied = history.rowCount ? (await connection.query(APPLIED)).rows : [];
  const known = readMigrations();
  for (const { name, checksum } of applied) {
    const own = known.find((migration) => migration.name === name);
    if (!own) throw new Error(`A newer Hookwell has migrated this database (${name}). Upgrade this one.`);
    if (own.checksum !== checksum)
      throw new Error(`This database was made with another version of the migration ${name}.`);
  }
  return known.filter((migration) => !applied.some(({ name }) => name === migration.name));
}

async function createHistory(connection: pg.ClientBase) {
  const { rows } = await connection.query(
    `select to_regnamespace('hookwell') as schema, to_regclass('hookwell._prisma_migrations') as history`,
  );
  // Asked first, because `if not exists` needs the right to create even when there is nothing to do.
  if (!rows[0].schema) await connection.query('create schema hookwell');
  if (!rows[0].history) await connection.query(HISTORY);
}

/** Applies the missing migrations in one transaction, records them as Prisma does, and gives their names. */
export async function migrate(connection: pg.ClientBase) {
  await connection.query('begin');
  try {
    await connection.query(`select pg_advisory_xact_lock(hashtext('hookwell migrations'))`);
    await createHistory(connection);
    const missing = await missingMigrations(connection);
    for (const { name, script, checksum } of missing) {
      await connection.query(script);
      await connection.query(
        `insert into hookwell._prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         values ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
    }
    await connection.query('commit');
    return missing.map(({ name }) => name);
  } catch (error) {
    await connection.query('rollback').catch(() => {});
    throw error;
  }
}
