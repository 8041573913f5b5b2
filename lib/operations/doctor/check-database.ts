import { existsSync } from 'node:fs';
import { SYSTEM } from '@/lib/access/actor';
import { config } from '@/lib/config';
import { address, embeddedSocket, whyNoConnection } from '@/lib/db/address';
import { query, sql } from '@/lib/db/client';
import { startEmbedded } from '@/lib/db/embedded';
import { missingMigrations } from '@/lib/db/migrate';
import { closePools, pool } from '@/lib/db/pool';
import { unseal } from '@/lib/encryption';
import { getQueueStatus } from '../stats/queue-status';
import { type Check, check, reasonOf, skipped } from './check';
import { checkThroughServer } from './check-server';
import { judgeWorker } from './judge-worker';

const OLDEST_POSTGRES = 15;
// Paddle's verifier, the strictest, allows a signature's time to be 5 s off.
const MAX_SKEW_MS = 5000;

export const hasDatabase = () => Boolean(config().DATABASE_URL) || existsSync(`${config().DATA_DIR}/database`);

const withoutDatabase = (status: Check['status'], detail: string) => [
  check('database', status, detail),
  ...skipped(['key', 'clock', 'worker'], 'This needs the database.'),
];

const schemaProblem = () =>
  missingMigrations(pool()).then(
    (missing) => missing.length > 0 && 'Its tables are missing or outdated. Run `hookwell migrate`.',
    reasonOf,
  );

async function checkKey() {
  const [install] = await query<{ sealed: string | null }>(sql`select key_check as sealed from hookwell.install`);
  if (!install?.sealed) return check('key', 'skipped', 'Nothing is encrypted yet.');
  const { SECRET_KEY, DATA_DIR } = config();
  if (!SECRET_KEY && !existsSync(`${DATA_DIR}/secret-key`)) {
    return check('key', 'failed', `SECRET_KEY is not set, and ${DATA_DIR}/secret-key is missing.`);
  }
  try {
    unseal(install.sealed);
    return check('key', 'ok', `${SECRET_KEY ? 'SECRET_KEY' : 'The generated key'} opens the stored secrets.`);
  } catch (error) {
    return check('key', 'failed', reasonOf(error));
  }
}

async function checkClock() {
  if (!config().DATABASE_URL) return check('clock', 'skipped', "The embedded database shares this machine's clock.");
  const asked = Date.now();
  const [row] = await query<{ now: Date }>(sql`select clock_timestamp() as now`);
  // The database read its clock at some moment during the round trip.
  const skewMs = Math.max(asked - Number(row!.now), Number(row!.now) - Date.now(), 0);
  const detail = `This machine and the database differ by ${(skewMs / 1000).toFixed(1)} s.`;
  if (skewMs <= MAX_SKEW_MS) return check('clock', 'ok', detail);
  return check('clock', 'failed', `${detail} Receivers refuse signatures with a wrong time: turn on NTP.`);
}

async function checkOpenDatabase() {
  const [server] = await query<{ major: number; fsync: boolean }>(sql`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('fsync')::boolean as fsync`);
  const { major, fsync } = server!;
  const name = config().DATABASE_URL ? `PostgreSQL ${major}` : `The embedded database in ${config().DATA_DIR}`;
  const problem = major < OLDEST_POSTGRES ? `Hookwell needs ${OLDEST_POSTGRES} or newer.` : await schemaProblem();
  if (problem) return withoutDatabase('failed', `${name} answers. ${problem}`);
  const { workerRanAt, cronRanAt, oldestDueMs, paused } = await getQueueStatus(SYSTEM);
  return [
    fsync
      ? check('database', 'ok', `${name} answers, and is up to date.`)
      : check('database', 'warning', `${name} answers, but fsync is off: a power cut can lose accepted events.`),
    await checkKey(),
    await checkClock(),
    config().DATABASE_URL
      ? judgeWorker({ ranAt: Math.max(Number(workerRanAt), Number(cronRanAt)), oldestDueMs, paused })
      : check('worker', 'failed', 'Hookwell is not running, so nothing is sent. Run `hookwell start`.'),
  ];
}

/** The database, and what is read from it: the key, the clock and the worker. Unlike a start, this never migrates. */
export async function checkDatabase(): Promise<Check[]> {
  const { DATABASE_URL, DATA_DIR } = config();
  if (!hasDatabase()) {
    return withoutDatabase('failed', `DATABASE_URL is not set, and ${DATA_DIR} has no embedded database yet.`);
  }
  let embedded;
  try {
    if (DATABASE_URL) address();
    else embedded = await startEmbedded(DATA_DIR);
  } catch (error) {
    return / is in use /.test(reasonOf(error)) ? checkThroughServer() : withoutDatabase('failed', reasonOf(error));
  }
  embeddedSocket().folder = embedded?.socketFolder;
  try {
    return await checkOpenDatabase();
  } catch (error) {
    return withoutDatabase('failed', `It does not answer: ${whyNoConnection(error)}`);
  } finally {
    await closePools();
    await embedded?.stop();
  }
}
