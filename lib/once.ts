const store = ((globalThis as { hookwell?: Map<string, unknown> }).hookwell ??= new Map());

/** One value per process. Module state would not do: the server and Next's bundles each load `lib/` separately. */
export function once<T>(name: string, create: () => T): () => T {
  return () => {
    if (!store.has(name)) store.set(name, create());
    return store.get(name) as T;
  };
}
