/** Background work. Every job is safe to run in several processes at once, and to cut short at any point. */
export interface Job {
  name: string;
  /** How long the worker rests between runs. The cron route runs every job on every call. */
  everyMs: number;
  /** Does a bounded amount of work. `true` says that more is due now. */
  run(): Promise<unknown>;
}
