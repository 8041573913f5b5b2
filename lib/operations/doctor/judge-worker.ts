import ms from 'ms';
import { check } from './check';

// A worker reports every few seconds, and the cron route is meant to be called every minute.
const PATIENCE_MS = 3 * 60_000;

export function judgeWorker(queue: { ranAt: number; oldestDueMs: number | null; paused: boolean }) {
  const silentMs = Math.max(Date.now() - queue.ranAt, 0);
  const ran = queue.ranAt
    ? `A worker or the cron route last ran ${ms(silentMs, { long: true })} ago.`
    : 'Neither a worker nor the cron route has ever run.';
  if (silentMs > PATIENCE_MS) return check('worker', 'failed', `${ran} Nothing is sent until one does.`);
  if (queue.paused) return check('worker', 'warning', `${ran} All sending is paused.`);
  if ((queue.oldestDueMs ?? 0) <= PATIENCE_MS) return check('worker', 'ok', ran);
  return check('worker', 'warning', `${ran} A due delivery has waited ${ms(queue.oldestDueMs!, { long: true })}.`);
}
