/** Waits for `work`, and throws `late()` after `ms`. The work itself goes on. */
export async function within<T>(ms: number, work: Promise<T>, late: () => Error) {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      work,
      new Promise<never>((_, reject) => (timer = setTimeout(() => reject(late()), ms))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}
