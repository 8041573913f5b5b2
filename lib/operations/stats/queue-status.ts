import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { query, sql } from '@/lib/db/client';
import { DUE_HEADS } from '@/lib/engine/sql/due-heads';

/** Counting stops here, so that a large backlog costs no more than this. */
export const MAX_COUNTED = 100_000;

/** A worker reports far more often than this, and the cron route is meant to be called every minute. */
const SILENCE = '3 minutes';

/** A condition on the install's row. */
export const NO_WORKER_RUNS = sql`coalesce(greatest(worker_ran_at, cron_ran_at) < now() - ${SILENCE}::interval, true)`;

export interface QueueStatus {
  /** Pending deliveries, up to MAX_COUNTED. */
  waiting: number;
  /** How long the oldest due delivery has waited. One that may not be sent, or is in a line, is not due. */
  oldestDueMs: number | null;
  workerRanAt: Date | null;
  cronRanAt: Date | null;
  /** Whether neither a worker nor the cron route has run lately. */
  stalled: boolean;
  paused: boolean;
}

export async function getQueueStatus(actor: Actor): Promise<QueueStatus> {
  authorize(actor, 'readAll');
  const [status] = await query<QueueStatus>(sql`
    select worker_ran_at as "workerRanAt", cron_ran_at as "cronRanAt", paused,
      ${NO_WORKER_RUNS} as stalled,
      (select count(*) from (select from hookwell.queue limit ${MAX_COUNTED}) counted)::int as waiting,
      (select date_part('epoch', now() - min(due_at)) * 1000 from ${DUE_HEADS} heads
        where due_at <= now() and lane <> 'line') as "oldestDueMs"
    from hookwell.install`);
  return status!;
}
