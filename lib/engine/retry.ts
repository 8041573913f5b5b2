const JITTER = 0.2;

/** The wait after the failure of attempt number `step` (from 0), or null when the schedule is exhausted. */
export function retryWait(schedule: number[], step: number, retryAfterMs: number | null, random = Math.random()) {
  const planned = schedule[step];
  if (planned === undefined) return null;
  return Math.round(Math.max(planned * (1 + JITTER * (2 * random - 1)), retryAfterMs ?? 0));
}

/** The longest that a schedule's waits can add up to. */
export const scheduleSpan = (schedule: number[]) => schedule.reduce((sum, wait) => sum + wait, 0) * (1 + JITTER);
