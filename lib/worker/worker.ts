import { query, sql } from '@/lib/db/client';
import { dispatcher } from '@/lib/engine/dispatcher';
import { whyStuck } from '@/lib/engine/progress';
import { wakers } from '@/lib/engine/wake';
import { doWhatIsDue } from './do-what-is-due';
import type { Job } from './job';
import { JOBS } from './jobs';

/** It stops while sending is stuck, which is how the console, `doctor` and the metrics come to show that. */
const HEARTBEAT: Job = {
  name: 'heartbeat',
  everyMs: 5000,
  async run() {
    if (!whyStuck()) await query(sql`update hookwell.install set worker_ran_at = now()`);
  },
};

/** Each job has a loop of its own, so that a slow mail server cannot delay a delivery. */
export function startWorker() {
  let running = true;

  async function loop(job: Job) {
    while (running) {
      let timer;
      const woken = new Promise<void>((wake) => wakers().set(job.name, wake));
      const began = Date.now();
      const failed = await doWhatIsDue([job], () => running);
      // A job that has grown slow, such as a poll of very many endpoints, takes a fifth of the time at most.
      const restMs = Math.max(job.everyMs, Math.min(4 * (Date.now() - began), 2000), failed.length * 2000);
      await Promise.race([woken, new Promise((rested) => (timer = setTimeout(rested, restMs)))]);
      clearTimeout(timer);
    }
  }

  const stopClaiming = dispatcher().open();
  const loops = [HEARTBEAT, ...JOBS].map(loop);

  return {
    /** Claims nothing more, and waits until the requests in flight are recorded. */
    async stop() {
      running = false;
      stopClaiming();
      wakers().forEach((wake) => wake());
      await Promise.all([...loops, dispatcher().idle()]);
    },
  };
}
