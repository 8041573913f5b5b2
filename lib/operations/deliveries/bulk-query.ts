import { query, type Sql, sql, transaction } from '@/lib/db/client';

/**
 * For a statement that may read much of the log. PostgreSQL would compile it first, which measured 300 ms against 65.
 * `inIndexOrder` makes it walk an index where one gives the order, however few rows it expects.
 */
export const bulkQuery = <Row>(statement: Sql, inIndexOrder = false) =>
  transaction(async () => {
    await query(sql`select set_config('jit', 'off', true), set_config('enable_sort', ${String(!inIndexOrder)}, true)`);
    const rows = await query<Row>(statement);
    if (inIndexOrder) await query(sql`set local enable_sort to default`);
    return rows;
  });
