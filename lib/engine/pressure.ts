import { performance } from 'node:perf_hooks';
import { counters } from './counters';

export const WINDOW_MS = 200;
const BUSY = 0.6;
const ROWS_PER_WINDOW = 16;

/** Keeps recoveries and the backlogs of failing endpoints to a trickle while live traffic needs this process. */
export class Pressure {
  private since = { at: 0, accepted: 0, loop: performance.eventLoopUtilization() };
  private allowance = Infinity;

  /** How many such rows may be claimed now. */
  left() {
    const at = Date.now();
    if (at - this.since.at >= WINDOW_MS) {
      const now = { at, accepted: counters().accepted, loop: performance.eventLoopUtilization() };
      const busy = performance.eventLoopUtilization(now.loop, this.since.loop).utilization > BUSY;
      this.allowance = busy && now.accepted > this.since.accepted ? ROWS_PER_WINDOW : Infinity;
      this.since = now;
    }
    return this.allowance;
  }

  spend(rows: number) {
    this.allowance -= rows;
  }
}
