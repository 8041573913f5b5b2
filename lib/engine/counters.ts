import { once } from '@/lib/once';

/** What this process has done since it started. */
export const counters = once('counters', () => ({
  accepted: 0,
  /** Events from `hookwell.publish()` that were refused. */
  rejected: 0,
  delivered: 0,
  failedAttempts: 0,
  exhausted: 0,
  inFlight: 0,
}));
