interface Options<Item, Result> {
  /** Gives a result for each item, in order. */
  run(items: Item[]): Promise<Result[]>;
  /** A batch stops growing when its items' weights add up to 1. */
  weigh?(item: Item): number;
  /** How long a batch waits for more items. Without it, it takes those of one turn of the event loop. */
  gatherMs?: number;
  /** The weight from which a batch is worth running beside the one before it. Without it, they run one by one. */
  overlapFrom?: number;
  /** Whether an error may be one item's fault. If so the batch is split, so that only that item fails. */
  splitOn?(error: unknown): boolean;
}

interface Waiting<Item, Result> {
  item: Item;
  weight: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const SLOW_FAILURE_MS = 2000;

/** Calls that arrive together share one run. A run always starts after its calls, so it never answers stale. */
export function batcher<Item, Result>(options: Options<Item, Result>) {
  const { run, weigh = () => 0.001, gatherMs, overlapFrom = Infinity, splitOn } = options;
  const waiting: Waiting<Item, Result>[] = [];
  let waitingWeight = 0;
  let running = 0;
  let scheduled = false;

  async function settle(batch: Waiting<Item, Result>[]) {
    const began = Date.now();
    try {
      const results = await run(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      const oneItemsFault = splitOn?.(error);
      // Batch after batch would otherwise wait out the same deadline, and the last caller would hear of it very late.
      if (!oneItemsFault && Date.now() - began >= SLOW_FAILURE_MS) {
        waitingWeight = 0;
        batch = batch.concat(waiting.splice(0));
      }
      if (batch.length === 1 || !oneItemsFault) return batch.forEach(({ reject }) => reject(error));
      await settle(batch.slice(0, batch.length >> 1));
      await settle(batch.slice(batch.length >> 1));
    }
  }

  function takeBatch() {
    let [count, weight] = [0, 0];
    while (count < waiting.length && weight < 1) weight += waiting[count++]!.weight;
    waitingWeight = count < waiting.length ? waitingWeight - weight : 0;
    return waiting.splice(0, count);
  }

  async function start() {
    scheduled = false;
    if (waiting.length === 0) return;
    running++;
    const settled = settle(takeBatch());
    schedule();
    await settled;
    running--;
    schedule();
  }

  function schedule() {
    if (scheduled || waiting.length === 0 || running > (waitingWeight >= overlapFrom ? 1 : 0)) return;
    scheduled = true;
    if (gatherMs && waitingWeight < 1) setTimeout(start, gatherMs);
    else setImmediate(start);
  }

  return (item: Item) =>
    new Promise<Result>((resolve, reject) => {
      const weight = weigh(item);
      waiting.push({ item, weight, resolve, reject });
      waitingWeight += weight;
      schedule();
    });
}
