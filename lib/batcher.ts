interface Options<Item, Result> {
  /** Gives a result for each item, in order. */
  run(items: Item[]): Promise<Result[]>;
  /** How many batches may run at once. */
  concurrency?: number;
  /** How long a batch waits for more items. Without it, it takes those of one turn of the event loop. */
  gatherMs?: number;
  /** A batch stops growing when its items' weights add up to 1. */
  weigh?(item: Item): number;
  /** Whether an error may be one item's fault. If so the batch is split, so that only that item fails. */
  splitOn?(error: unknown): boolean;
}

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Calls that arrive together share one run. A run always starts after its calls, so it never answers stale. */
export function batcher<Item, Result>({
  run,
  concurrency = 1,
  weigh = () => 0.001,
  splitOn,
  gatherMs,
}: Options<Item, Result>) {
  const waiting: Waiting<Item, Result>[] = [];
  let running = 0;
  let scheduled = false;

  async function settle(batch: Waiting<Item, Result>[]) {
    try {
      const results = await run(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      if (batch.length === 1 || !splitOn?.(error)) return batch.forEach(({ reject }) => reject(error));
      await settle(batch.slice(0, batch.length >> 1));
      await settle(batch.slice(batch.length >> 1));
    }
  }

  function fullAt() {
    let weight = 0;
    return waiting.findIndex(({ item }) => (weight += weigh(item)) >= 1) + 1;
  }

  async function start() {
    scheduled = false;
    running++;
    const settled = settle(waiting.splice(0, fullAt() || waiting.length));
    schedule();
    await settled;
    running--;
    schedule();
  }

  function schedule() {
    if (scheduled || running >= concurrency || waiting.length === 0) return;
    scheduled = true;
    if (gatherMs && !fullAt()) setTimeout(start, gatherMs);
    else setImmediate(start);
  }

  return (item: Item) =>
    new Promise<Result>((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      schedule();
    });
}
