import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chown, mkdtemp, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findProgram } from '../../scripts/programs.js';
import { freePort } from './ports';
import { startProgram } from './program';

/** PostgreSQL and PgBouncer refuse to run as root. */
export const unprivileged = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

// The time zone and the collation are awkward on purpose: nothing may rely on UTC or on byte order.
const CLUSTER = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
const COLLATION = ['--locale-provider=icu', '--icu-locale=en-US'];
const SETTINGS = [
  'timezone=Asia/Kathmandu',
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'max_connections=300',
  'fsync=off',
];

export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Runs `statement` in a transaction that stays open, as another program's might. Returns how to end it. */
export async function holdOpen(url: string, statement: string) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  await client.query(`begin; ${statement}`);
  return () => client.end();
}

/** An empty database, by default on the server that the whole test run shares. */
export async function createDatabase(serverUrl = process.env.TEST_POSTGRES_URL, options = '') {
  if (!serverUrl) throw new Error('No shared PostgreSQL is running. See the projects in vitest.config.js.');
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `create database ${name} ${options}`);
  return new URL(name, serverUrl).href;
}

/** A throwaway server, for tests that crash it. `settings` are extra `name=value` pairs. */
export async function startPostgres(settings: string[] = []) {
  const initdb = await realpath(findProgram('initdb'));
  // TMPDIR may be private to root.
  const folder = await mkdtemp('/tmp/hookwell-postgres-');
  if (unprivileged.uid) await chown(folder, unprivileged.uid, unprivileged.gid);
  const options = { ...unprivileged, cwd: folder, env: { LC_ALL: 'C' }, killSignal: 'SIGQUIT' as const };
  await promisify(execFile)(initdb, [...CLUSTER, ...COLLATION, folder], options);

  const port = await freePort();
  const url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
  const args = ['-D', folder, ...[`port=${port}`, ...SETTINGS, ...settings].flatMap((setting) => ['-c', setting])];
  const launch = () =>
    startProgram(path.join(initdb, '../postgres'), args, /ready to accept (read-only )?connections/, options);
  let server = await launch();

  return {
    url,
    port,
    folder,
    createDatabase: () => createDatabase(url),
    /** Ends every backend at once, with no checkpoint. The next start goes through crash recovery. */
    crash: () => server.kill('SIGQUIT'),
    async start() {
      server = await launch();
    },
    async stop() {
      await server.kill('SIGQUIT');
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export async function startSharedPostgres() {
  const { url, stop } = await startPostgres();
  process.env.TEST_POSTGRES_URL = url;
  return stop;
}
