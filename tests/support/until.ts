import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `check` returns something truthy, and returns that. A check that throws is tried again. */
export async function until<T>(what: string, check: () => T | Promise<T>, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 2, 100)) {
    let cause;
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`, { cause });
    await sleep(pause);
  }
}
