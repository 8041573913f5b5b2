import { query, sql, transaction } from './client';

/** Runs `work` in a transaction, unless another process is doing the work of this name. Then it gives nothing. */
export function oneAtATime<T>(name: string, work: () => Promise<T>) {
  return transaction(async () => {
    const [lock] = await query<{ taken: boolean }>(sql`
      select pg_try_advisory_xact_lock(hashtext(${`hookwell ${name}`})) as taken`);
    return lock!.taken ? work() : undefined;
  });
}
