import { batcher } from '@/lib/batcher';
import { queryAlone, sql } from '@/lib/db/client';
import { DISK_FULL, diskIsFull, NOT_ANSWERING, whyUnavailable } from '@/lib/db/errors';
import { within } from '@/lib/deadline';
import { whyStuck } from '@/lib/engine/progress';
import { tryStoring } from '@/lib/engine/sql/try-storing';
import { HookwellError } from '@/lib/errors';
import { log } from '@/lib/log';
import { NO_WORKER_RUNS } from './stats/queue-status';

const PATIENCE_MS = 5000;
/** Anyone may ask, so most checks write nothing. */
const WRITE_EVERY_MS = 1000;

let wroteAt = 0;

const unavailable = (cause: string) => new HookwellError('unavailable', cause);

/** Checks that arrive together share one try. Says whether any worker or cron call has run lately. */
const probe = batcher<void, boolean>({
  async run(checks) {
    const write = Date.now() - wroteAt >= WRITE_EVERY_MS;
    await tryStoring(write);
    if (write) wroteAt = Date.now();
    const [install] = await queryAlone<{ stalled: boolean }>(
      sql`select ${NO_WORKER_RUNS} as stalled from hookwell.install`,
    );
    return checks.map(() => !install!.stalled);
  },
});

/** Throws, with the cause, unless an event could be accepted now. `warning` says why it would then not be sent. */
export async function checkHealth() {
  const workerRuns = await within(PATIENCE_MS, probe(), () => unavailable(NOT_ANSWERING)).catch((err) => {
    if (err instanceof HookwellError) throw err;
    log().warn({ err }, 'The health check failed');
    throw unavailable(whyUnavailable(err) ?? 'The database refuses to store events. The log has the reason.');
  });
  if (diskIsFull()) throw unavailable(DISK_FULL);
  const warning = whyStuck() ?? (workerRuns ? undefined : 'Neither a worker nor the cron route is sending.');
  return { status: 'ok' as const, warning };
}

/** Throws, with the cause, unless events are both accepted and sent. */
export async function checkWorkerHealth() {
  const { status, warning } = await checkHealth();
  if (warning) throw unavailable(warning);
  return { status };
}
