import { hash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { log } from '@/lib/log';
import { packagePath } from '@/lib/package-root';
import { connectPlainly } from './address';
import { isDeadlock, isLockTimeout } from './errors';

/** Publishes queue up behind a migration that waits for a table, so it gives way after this long, and tries again. */
const LOCK_MS = 500;
const RETRY_AFTER_MS = 1500;
const GIVE_UP_AFTER_MS = 10 * 60_000;

/** The first line of a migration whose statements run one by one, as `create index concurrently` must. */
const NO_TRANSACTION = '-- No transaction\n';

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

export function readMigrations(folder = packagePath('prisma/migrations')) {
  const names = readdirSync(folder).filter((name) => /^\d+_/.test(name));
  return names.sort().map((name) => {
    const script = readFileSync(`${folder}/${name}/migration.sql`, 'utf8').replaceAll('\r\n', '\n');
    return { name, script, checksum: hash('sha256', script) };
  });
}

type Migration = ReturnType<typeof readMigrations>[number];

/** The migrations that the database lacks. It throws if this Hookwell cannot use the database. */
export async function missingMigrations(connection: pg.ClientBase | pg.Pool, known = readMigrations()) {
  const { rows } = await connection.query(`
    select to_regclass('hookwell._prisma_migrations') as history, current_setting('server_encoding') as encoding`);
  const { history, encoding } = rows[0];
  // SQL_ASCII stores any bytes as they are.
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new Error(
      `The database's encoding is ${encoding}, which cannot hold all text. ` +
        'Give Hookwell a UTF8 one: create database hookwell encoding UTF8 template template0.',
    );
  }
  const applied = history ? (await connection.query(APPLIED)).rows : [];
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

/** As Prisma records it. */
const record = (connection: pg.ClientBase, { name, checksum }: Migration) =>
  connection.query(
    `insert into hookwell._prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     values ($1, $2, $3, now(), 1)`,
    [randomUUID(), checksum, name],
  );

async function applyInTransaction(connection: pg.ClientBase, migration: Migration) {
  await connection.query(`begin isolation level read committed;
    set local lock_timeout = ${LOCK_MS}; set local statement_timeout = 0;
    set local idle_in_transaction_session_timeout = '20s'`);
  try {
    await connection.query(migration.script);
    await record(connection, migration);
    await connection.query('commit');
  } catch (error) {
    await connection.query('rollback').catch(() => {});
    throw error;
  }
}

/** It may be cut short and run again, so each statement says `if not exists`. */
async function applyOneByOne(connection: pg.ClientBase, migration: Migration) {
  // A build that was cut short leaves an invalid index, which `if not exists` would take for the finished one.
  const { rows: invalid } = await connection.query(`
    select relname from pg_index join pg_class on oid = indexrelid
    where relnamespace = 'hookwell'::regnamespace and not indisvalid`);
  for (const { relname } of invalid.filter(({ relname }) => migration.script.includes(relname))) {
    await connection.query(`drop index concurrently hookwell.${pg.escapeIdentifier(relname)}`);
  }
  for (const statement of migration.script.trim().split(/;\n/)) await connection.query(statement);
  await record(connection, migration);
}

async function apply(connection: pg.ClientBase, migration: Migration) {
  const once = migration.script.startsWith(NO_TRANSACTION) ? applyOneByOne : applyInTransaction;
  for (const began = Date.now(); ; await sleep(RETRY_AFTER_MS)) {
    try {
      return await once(connection, migration);
    } catch (cause) {
      const failure = `The migration ${migration.name}`;
      if (!isLockTimeout(cause) && !isDeadlock(cause)) {
        throw new Error(`${failure} failed: ${(cause as Error).message}`, { cause });
      }
      if (Date.now() - began > GIVE_UP_AFTER_MS) {
        throw new Error(`${failure} got no lock in ten minutes. End the long transaction or backup, and start again.`, {
          cause,
        });
      }
      log().warn({ migration: migration.name }, 'A migration waits for a lock that another session holds');
    }
  }
}

/**
 * Waits until no other process migrates, and keeps it so until the returned function is called. The lock belongs to an
 * open transaction on a connection of its own, since PgBouncer rules out session locks.
 */
async function takeTurn(url: string) {
  const guard = await connectPlainly(url);
  const begin = `begin isolation level read committed; set local idle_in_transaction_session_timeout = '60s'`;
  // Tried, not waited for: a concurrent index build waits for every running statement, and so would deadlock with it.
  const tryLock = `select where pg_try_advisory_xact_lock(hashtext('hookwell migrating'))`;
  try {
    for (await guard.query(begin); !(await guard.query(tryLock)).rowCount; await sleep(200));
  } catch (error) {
    await guard.end();
    throw error;
  }
  // The server ends the turn of a process that has vanished. This shows that this one has not.
  const alive = setInterval(() => guard.query('select').catch(() => {}), 10_000);
  return () => (clearInterval(alive), guard.end());
}

/** Applies the missing migrations to the PostgreSQL at `url`, or else to the embedded one, and gives their names. */
export async function migrate(url?: string, known = readMigrations()) {
  const connection = await connectPlainly(url);
  let endTurn;
  try {
    if ((await missingMigrations(connection, known)).length === 0) return [];
    if (url) endTurn = await takeTurn(url);
    await createHistory(connection);
    const missing = await missingMigrations(connection, known);
    for (const migration of missing) await apply(connection, migration);
    return missing.map(({ name }) => name);
  } finally {
    await Promise.all([connection.end(), endTurn?.()]);
  }
}
