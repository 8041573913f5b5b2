import { isUnavailable } from '@/lib/db/errors';
import { within } from '@/lib/deadline';
import { watched } from '@/lib/engine/progress';
import { log } from '@/lib/log';
import type { Job } from './job';

/** Far beyond what a job's own deadlines add up to. A run that passes it is given up, so that the next can start. */
const JOB_MS = 10 * 60_000;

const run = (job: Job) =>
  watched(job.name, () => within(JOB_MS, job.run(), () => new Error('The job did not end in ten minutes.')));

/** Runs each job while it has more to do and `mayGoOn`. A failing one stops no other; their names are returned. */
export async function doWhatIsDue(jobs: Job[], mayGoOn: () => boolean) {
  const failed: string[] = [];
  let due = jobs;
  // In rounds, so that a job with a long backlog cannot use up the others' time.
  do {
    const more: Job[] = [];
    for (const job of due) {
      try {
        if ((await run(job)) === true) more.push(job);
      } catch (err) {
        failed.push(job.name);
        log()[isUnavailable(err) ? 'warn' : 'error']({ err, job: job.name }, 'A background job failed');
      }
    }
    due = more;
  } while (due.length > 0 && mayGoOn());
  return failed;
}
