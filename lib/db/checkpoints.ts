import { log } from '@/lib/log';
import { maintain, query, sql } from './client';

const EVERY_MS = 1000;
const MAX_LOG_BYTES = 32 * 1024 * 1024;

async function checkpointIfDue() {
  const [due] = await query(sql`
    select from pg_control_checkpoint() where pg_current_wal_insert_lsn() - redo_lsn > ${MAX_LOG_BYTES}::int`);
  if (due) await maintain(sql`checkpoint`);
}

/**
 * The embedded database has no checkpointer, so its log would grow for ever, and be replayed whole after a crash.
 * This is no job of the worker's, since a process without one writes too. Returns how to stop.
 */
export function startCheckpoints() {
  let stopped = false;
  const timer = setTimeout(async () => {
    await checkpointIfDue().catch((err) => stopped || log().warn({ err }, 'A checkpoint failed'));
    if (!stopped) timer.refresh();
  }, EVERY_MS).unref();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
