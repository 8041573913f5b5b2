import { config, localUrl } from '@/lib/config';
import { check, skipped } from './check';
import { judgeWorker } from './judge-worker';

/** The body of a successful answer, if there is one. */
async function ask(path: string, headers = {}) {
  const options = { headers, redirect: 'error', signal: AbortSignal.timeout(15_000) } as const;
  const response = await fetch(`${localUrl(config())}/api/v1${path}`, options).catch(() => undefined);
  return response?.ok ? response.text() : undefined;
}

async function checkWorker() {
  const { API_KEY } = config();
  const metrics = API_KEY && (await ask('/metrics', { authorization: `Bearer ${API_KEY}` }));
  if (!metrics) return check('worker', 'skipped', 'Set API_KEY to a full key, so that the server can be asked.');
  const gauge = (name: string) => Number(new RegExp(`^hookwell_${name} (.+)$`, 'm').exec(metrics)?.[1] ?? 0);
  return judgeWorker({
    ranAt: gauge('work_last_run_timestamp_seconds') * 1000,
    oldestDueMs: gauge('oldest_due_seconds') * 1000,
    paused: gauge('sending_paused') === 1,
  });
}

/** Only the process that holds the embedded database can open it, so this asks that process. */
export async function checkThroughServer() {
  const inUse = `The embedded database in ${config().DATA_DIR} is in use by another Hookwell process`;
  const url = localUrl(config());
  if (!(await ask('/health'))) {
    const database = check('database', 'failed', `${inUse}, but no healthy server answers at ${url}.`);
    return [database, ...skipped(['key', 'clock', 'worker'], 'This needs the database.')];
  }
  return [
    check('database', 'ok', `${inUse}, and answers through ${url}.`),
    check('key', 'skipped', 'The running server checked its key when it started.'),
    check('clock', 'skipped', "The embedded database shares this machine's clock."),
    await checkWorker(),
  ];
}
