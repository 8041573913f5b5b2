type Awaitable<Value> = Value | Promise<Value>;

/** Remembers which webhooks have been handled. Several processes need one that they share, such as a table. */
export interface ReplayStore {
  /** Atomically takes the id, unless it is taken. A claim must lapse by itself, in case its process dies. */
  claim(id: string): Awaitable<'claimed' | 'running' | 'done'>;
  /** The handler succeeded: answer `done` from now on. */
  complete(id: string): Awaitable<void>;
  /** The handler failed: drop the claim, so that the retry is handled. */
  release(id: string): Awaitable<void>;
}

export interface MemoryStoreOptions {
  /** How long a handled id is remembered. Default three days. */
  keepSeconds?: number;
  /** How long a handler may run before a retry may start it again. Default five minutes. */
  claimSeconds?: number;
  /** Beyond this many ids, the oldest are forgotten. Default 100,000. */
  maxIds?: number;
  /** The clock, in milliseconds. */
  now?: () => number;
}

/** A store for a single process. It forgets everything on a restart. */
export function memoryStore(options: MemoryStoreOptions = {}): ReplayStore {
  const { keepSeconds = 3 * 86_400, claimSeconds = 300, maxIds = 100_000, now = Date.now } = options;
  const entries = new Map<string, { state: 'running' | 'done'; until: number }>();

  function remember(id: string, state: 'running' | 'done', seconds: number) {
    entries.delete(id);
    entries.set(id, { state, until: now() + seconds * 1000 });
    if (entries.size <= maxIds) return;
    // Finding a Map's oldest key steps over all deleted ones, so evict a hundredth at a time.
    for (const oldest of entries.keys()) {
      if (entries.size <= Math.ceil(maxIds * 0.99)) break;
      entries.delete(oldest);
    }
  }

  return {
    claim(id) {
      const entry = entries.get(id);
      if (entry && entry.until > now()) return entry.state;
      remember(id, 'running', claimSeconds);
      return 'claimed';
    },
    complete: (id) => remember(id, 'done', keepSeconds),
    release(id) {
      if (entries.get(id)?.state === 'running') entries.delete(id);
    },
  };
}

/**
 * Runs the handler unless this id has been handled. A handler fails by throwing or by returning `false`.
 * Answer `handled` and `duplicate` with a 2xx, and the others with an error: a `running` handler may yet fail, and
 * the sender must then still be retrying.
 */
export async function handleOnce(
  store: ReplayStore,
  id: string | undefined,
  handler: () => unknown,
): Promise<'handled' | 'duplicate' | 'running' | 'failed'> {
  if (id === undefined) return (await handler()) === false ? 'failed' : 'handled';
  const claim = await store.claim(id);
  if (claim !== 'claimed') return claim === 'done' ? 'duplicate' : 'running';
  let succeeded = false;
  try {
    succeeded = (await handler()) !== false;
  } finally {
    await (succeeded ? store.complete(id) : store.release(id));
  }
  return succeeded ? 'handled' : 'failed';
}
