import { config } from '@/lib/config';
import { sql } from '@/lib/db/client';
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
