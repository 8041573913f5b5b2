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

async function appliedMigrations(connection: pg.ClientBase) {
  const { rows } = await connection.query(
    `select to_regnamespace('hookwell') as schema, to_regclass('hookwell._prisma_migrations') as history`,
  );
  // Asked first, because `if not exists` needs the right to create even when there is nothing to do.
  if (!rows[0].schema) await connection.query('create schema hookwell');
  if (!rows[0].history) await connection.query(HISTORY);
  const applied = await connection.query('select migration_name, checksum from hookwell._prisma_migrations');
  return new Map<string, string>(applied.rows.map((row) => [row.migration_name, row.checksum]));
}

/** Applies the missing migrations in one transaction, records them as Prisma does, and gives their names. */
export async function migrate(connection: pg.ClientBase) {
  const folder = packagePath('prisma/migrations');
  const names = readdirSync(folder).filter((name) => /^\d+_/.test(name));
  await connection.query('begin');
  try {
    await connection.query(`select pg_advisory_xact_lock(hashtext('hookwell migrations'))`);
    const applied = await appliedMigrations(connection);
    const unknown = [...applied.keys()].find((name) => !names.includes(name));
    if (unknown) throw new Error(`A newer Hookwell has migrated this database (${unknown}). Upgrade this one.`);
    for (const name of names.sort()) {
      const script = readFileSync(`${folder}/${name}/migration.sql`, 'utf8').replaceAll('\r\n', '\n');
      const checksum = hash('sha256', script);
      if (applied.get(name) === checksum) continue;
      if (applied.has(name)) throw new Error(`This database was made with another version of the migration ${name}.`);
      await connection.query(script);
      await connection.query(
        `insert into hookwell._prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         values ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
    }
    await connection.query('commit');
    return names.filter((name) => !applied.has(name));
  } catch (error) {
    await connection.query('rollback').catch(() => {});
    throw error;
  }
}
