import { Prisma, query, sql, type Sql } from '@/lib/db/client';

export const PAGE = 5000;

/** Deletes a page of the rows `t` that fit, and says whether more may be left. Locked rows are skipped, or awaited. */
export async function deletePage(table: string, condition: Sql, { wait = false } = {}) {
  const lock = wait ? Prisma.empty : sql`for update skip locked`;
  const name = Prisma.raw(`hookwell.${table}`);
  const [deleted] = await query<{ count: number }>(sql`
    with deleted as (
      delete from ${name}
      where ctid = any(array(select ctid from ${name} t where ${condition} limit ${PAGE} ${lock}))
      returning 1
    )
    select count(*)::int as count from deleted`);
  return deleted!.count === PAGE;
}
