const store = ((globalThis as { hookwell?: Map<string, unknown> }).hookwell ??= new Map());

/** One value per process. Module state would not do: the server and Next's bundles each load `lib/` separately. */
export function once<T>(name: string, create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= (store.has(name) ? store : store.set(name, create())).get(name) as T);
}
