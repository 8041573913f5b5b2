import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { once } from '@/lib/once';

/** A computation that yields wherever it can be paused. Filters and schemas are run as such, so that none blocks the process. */
export type Work<Result> = Generator<undefined, Result, unknown>;

/** A step is about one comparison or look-up. */
export const STEPS_A_PAUSE = 1000;
/** What work may take without waiting for its turn: about what the rest of its request costs. */
const FIRST_SLICE_MS = 0.25;
/** A publish needs some ten turns of the event loop to arrive, and may wait for one slice in each. */
const SLICE_MS = 1;
const MAX_REST_MS = 50;

let steps = 0;

/** Counts steps of work, and says when it is time to yield. */
export function spend(count: number) {
  steps += count;
  if (steps < STEPS_A_PAUSE) return false;
  steps = 0;
  return true;
}

/** Runs work until it is over or the time is up, and says whether it is over. */
type Task = (until: number) => boolean;

/** Unfinished work by its owner. Owners take turns, so one with much work gets no more time than another. */
const waiting = once('slices', () => new Map<string, Task[]>());

async function runWaiting() {
  const owners = waiting();
  let took = 0;
  while (owners.size > 0) {
    // Some steps cannot be split, such as parsing a payload. Other requests then get several turns in peace.
    await (took > 5 * SLICE_MS ? sleep(Math.min(4 * took, MAX_REST_MS)) : nextTurn());
    const began = performance.now();
    do {
      const [owner, tasks] = owners.entries().next().value!;
      if (tasks[0]!(began + SLICE_MS)) tasks.shift();
      owners.delete(owner);
      if (tasks.length > 0) owners.set(owner, tasks);
      took = performance.now() - began;
    } while (owners.size > 0 && took < SLICE_MS);
  }
}

/** Short work is done at once. The rest goes on a slice at a time, between the process's other business. */
export function inSlices<Result>(owner: string, work: Work<Result>) {
  return new Promise<Result>((resolve, reject) => {
    const task: Task = (until) => {
      try {
        let step = work.next();
        for (; !step.done; step = work.next()) if (performance.now() >= until) return false;
        resolve(step.value);
      } catch (error) {
        reject(error);
      }
      return true;
    };
    const earlier = waiting().get(owner);
    if (earlier) earlier.push(task);
    else if (!task(performance.now() + FIRST_SLICE_MS) && waiting().set(owner, [task]).size === 1) void runWaiting();
  });
}

/** Only for work whose input is known to be small. */
export function atOnce<Result>(work: Work<Result>) {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}
