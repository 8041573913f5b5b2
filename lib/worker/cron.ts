import { config } from '@/lib/config';
import { query, sql } from '@/lib/db/client';
import { whyUnavailable } from '@/lib/db/errors';
import { parseDuration } from '@/lib/duration';
import { sameToken } from '@/lib/encryption';
import { counters } from '@/lib/engine/counters';
import { dispatcher, type Shift } from '@/lib/engine/dispatcher';
import { doWhatIsDue } from './do-what-is-due';
import { JOBS } from './jobs';

const DEFAULT_BUDGET = '55s';
const MAX_BUDGET_MS = 3_600_000;
/** Kept at the end of a budget for recording. A host may freeze the process once the call has been answered. */
const RECORDING_MS = 1000;

const attempts = () => counters().delivered + counters().failedAttempts;

/** Does what is due until nothing is, or the budget is used. It does not wait for retries that come due later. */
async function runCron(budgetMs: number, stopping?: AbortSignal) {
  const before = { ...counters(), at: Date.now() };
  const end = before.at + budgetMs;
  const cutAt = end - Math.min(RECORDING_MS, budgetMs / 4);
  const halfway = end - budgetMs / 2;
  const lastClaim = Math.max(halfway, cutAt - config().REQUEST_TIMEOUT);
  const inTime = () => Date.now() < lastClaim && !stopping?.aborted;
  await query(sql`update hookwell.install set cron_ran_at = now()`);
  const shift: Shift = { claimUntil: inTime() ? lastClaim : 0, cutAt, halfway };
  const leave = dispatcher().open(shift);
  stopping?.addEventListener('abort', leave);

  const failedJobs = new Set<string>();
  // Each pass after some attempts also acts on their results: catch-ups, recoveries, alerts.
  try {
    let made;
    do {
      made = attempts();
      for (const name of await doWhatIsDue(JOBS, inTime)) failedJobs.add(name);
      await dispatcher().poll();
      await dispatcher().idle(end);
    } while (made !== attempts() && inTime());
  } finally {
    leave();
    stopping?.removeEventListener('abort', leave);
  }
  await dispatcher().idle(end);
  const done = inTime() && !shift.leftWork;
  return {
    delivered: counters().delivered - before.delivered,
    failedAttempts: counters().failedAttempts - before.failedAttempts,
    exhausted: counters().exhausted - before.exhausted,
    done,
    failedJobs: [...failedJobs],
    durationMs: Date.now() - before.at,
  };
}

const refuse = (status: number, code: string, detail: string, headers?: HeadersInit) =>
  Response.json({ code, detail }, { status, headers });

/** Once `stopping` is aborted, a call claims nothing more and answers when what it has claimed is recorded. */
export async function answerCron(request: Request, stopping?: AbortSignal) {
  const { CRON_SECRET } = config();
  const token = /^bearer\s+(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (!CRON_SECRET || !token || !sameToken(token, CRON_SECRET)) {
    return refuse(401, 'unauthorized', 'Set CRON_SECRET, and send it as "Authorization: Bearer <secret>".');
  }
  const budgetMs = parseDuration(new URL(request.url).searchParams.get('budget') ?? DEFAULT_BUDGET);
  if (!budgetMs || budgetMs < 1000 || budgetMs > MAX_BUDGET_MS) {
    return refuse(400, 'bad_request', 'budget: Expected a duration from 1s to 1h, such as 55s.');
  }
  try {
    const counts = await runCron(budgetMs, stopping);
    return Response.json(counts, { status: counts.failedJobs.length ? 500 : 200 });
  } catch (error) {
    const outage = whyUnavailable(error);
    if (!outage) throw error;
    return refuse(503, 'unavailable', `${outage} Try again shortly.`, { 'retry-after': '1' });
  }
}
