import { query, type Sql, sql, transaction } from '@/lib/db/client';

/** For a statement that may read much of the log. PostgreSQL would compile it first, which measured 300 ms against 65. */
export const bulkQuery = <Row>(statement: Sql) =>
  transaction(async () => {
    await query(sql`select set_config('jit', 'off', true)`);
    return query<Row>(statement);
  });
