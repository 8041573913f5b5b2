import { AsyncLocalStorage } from 'node:async_hooks';
import { ambient } from '@/lib/db/pool';

const REST_AFTER_MS = 1000;

/**
 * Before Node 24, every promise in a process is tracked from the first use of an AsyncLocalStorage until it is disabled,
 * which Next and React never do. That costs a fifth of the publishing rate, so theirs rest while no page is served.
 * Returns what to wrap each request for a page in.
 */
export function restContextsBetweenPages() {
  const used = new Set<AsyncLocalStorage<unknown>>();
  const { run } = AsyncLocalStorage.prototype;
  AsyncLocalStorage.prototype.run = function (this: AsyncLocalStorage<unknown>, ...args: Parameters<typeof run>) {
    if (this !== ambient().storage) used.add(this);
    return run.apply(this, args);
  } as typeof run;

  let serving = 0;
  const rest = setTimeout(() => {
    if (serving > 0) return;
    // The next `run` turns each on again.
    for (const storage of used) storage.disable();
    used.clear();
  }, REST_AFTER_MS).unref();

  return async (serve: () => Promise<unknown>) => {
    serving++;
    try {
      await serve();
    } finally {
      serving--;
      rest.refresh();
    }
  };
}
