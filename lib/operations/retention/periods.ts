import { config } from '@/lib/config';
import { sql } from '@/lib/db/client';
import { scheduleSpan } from '@/lib/engine/retry';
import { timeOfId } from '@/lib/ids';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** That long ago on the database's clock. */
export const ago = (ms: number) => sql`(now() - ${ms}::float8 * interval '1 millisecond')`;

/** RETENTION, for things that stop working when they are kept for less than `ms`. */
export const retentionOfAtLeast = (ms: number) => Math.max(config().RETENTION, ms);

/** A delivery can fail when its event is already old, as after a long pause. People still get this long to recover it. */
export const failureGrace = () => Math.min(config().RETENTION, 3 * DAY);

/** Retention leaves a failed delivery alone at least until then. */
export const recoverableUntil = (eventId: string, failedAt: Date) =>
  new Date(Math.max(timeOfId(eventId).getTime() + config().RETENTION, failedAt.getTime() + failureGrace()));

/**
 * How long a subscriber may keep a delivery waiting: until the warning, and from then until its endpoint is disabled.
 * A short RETENTION does not cut into the time that the publisher gives a failing endpoint.
 */
export function backlogPeriods() {
  const { DISABLE_AFTER, RETRY_SCHEDULE } = config();
  const limitMs = retentionOfAtLeast(Math.max(DISABLE_AFTER, 2 * scheduleSpan(RETRY_SCHEDULE)));
  const noticeMs = Math.min(7 * DAY, limitMs / 4);
  return { warnAfterMs: limitMs - noticeMs, noticeMs };
}
