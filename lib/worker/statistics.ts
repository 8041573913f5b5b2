import { Prisma, query, queryByIndex, sql } from '@/lib/db/client';

/** Plans that are made for fewer rows than this read a whole table for each row of another. */
const FEW_ROWS = 100;
const MANY_ROWS = 300;

/** A table of two pages is quick to read whatever the plan. */
const SMALL_BYTES = 2 * 8192;

/**
 * A vacuum mostly finds the queue and its like nearly empty, and the planner then takes all their pages for empty.
 * This analyzes such a table as soon as it has filled, which autovacuum would do up to a minute later.
 */
export async function refreshStatistics() {
  const tables = await query<{ name: string }>(sql`
    select oid::regclass::text as name from pg_class
    where relnamespace = 'hookwell'::regnamespace and relkind = 'r' and relpages > 0 and reltuples < ${FEW_ROWS}
      and pg_relation_size(oid) > ${SMALL_BYTES}`);
  for (const { name } of tables) {
    const table = Prisma.raw(name);
    // By an index, which has no empty pages to step over.
    const [filled] = await queryByIndex(sql`select from ${table} offset ${MANY_ROWS} limit 1`);
    if (filled) await query(sql`analyze (skip_locked) ${table}`);
  }
}
