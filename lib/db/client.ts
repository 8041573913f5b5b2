import { PrismaPg } from '@prisma/adapter-pg';
import { config } from '@/lib/config';
import { once } from '@/lib/once';
import { Prisma, PrismaClient } from './generated/client';
import { type Ambient, ambient, pool } from './pool';

export * from './generated/client';

const prisma = once('prisma', () => new PrismaClient({ adapter: new PrismaPg(pool(), { schema: 'hookwell' }) }));

function current() {
  const transaction = ambient().storage.getStore();
  return transaction?.prisma ? transaction : undefined;
}

/** Prisma, inside the surrounding `transaction()` if there is one. */
export const db = (): Prisma.TransactionClient => current()?.prisma ?? prisma();

/** Builds a statement whose `${values}` become parameters. Fragments nest; `Prisma.join` and `Prisma.empty` help. */
export const sql = Prisma.sql;
export type Sql = Prisma.Sql;

/** Plain SQL, inside the surrounding `transaction()` if there is one. Cast counts with `::int`: a bigint is text. */
export async function query<Row = Record<string, unknown>>({ text, values }: Sql): Promise<Row[]> {
  return (await (current()?.connection ?? pool()).query(text, values)).rows;
}

// A connection whose other end has vanished would otherwise hold up a shared batch for many minutes.
const timed = ({ text, values }: Sql) => ({ text, values, query_timeout: config().DATABASE_URL ? 25_000 : undefined });

/** A frozen process must not keep its locks for longer than its leases. */
const IDLE_LIMIT = sql`set local idle_in_transaction_session_timeout = '20s'`;

/** Plain SQL in a commit of its own. For shared batches, which must not join the transaction of one caller. */
export async function queryAlone<Row = Record<string, unknown>>(statement: Sql): Promise<Row[]> {
  return (await pool().query(timed(statement))).rows;
}

/** `queryAlone` for a statement that must go by its indexes, however empty the statistics say that a table is. */
export async function queryByIndex<Row = Record<string, unknown>>(statement: Sql): Promise<Row[]> {
  const connection = await pool().connect();
  try {
    const limit = config().DATABASE_URL ? IDLE_LIMIT : Prisma.empty;
    await connection.query(timed(sql`begin; set local enable_seqscan = off; set local jit = off; ${limit}`));
    const { rows } = await connection.query(timed(statement));
    await connection.query(timed(sql`commit`));
    connection.release();
    return rows;
  } catch (error) {
    // Closing the connection rolls back.
    connection.release(true);
    throw error;
  }
}

/** Runs `work` in one transaction, which every `db()`, `query()` and nested `transaction()` below it joins. */
export async function transaction<T>(work: () => Promise<T>): Promise<T> {
  if (current()) return work();
  const state = ambient();
  const inside: Ambient = { afterCommit: [] };
  const begin = async () =>
    await prisma().$transaction(
      async (client) => {
        inside.prisma = client;
        if (config().DATABASE_URL) await query(IDLE_LIMIT);
        return await work();
      },
      // At its own timeout Prisma would roll back while `work` goes on, whose plain SQL would then commit alone.
      { maxWait: 60_000, timeout: 2 ** 31 - 1 },
    );
  let result: T;
  state.open++;
  try {
    result = await state.storage.run(inside, begin);
  } finally {
    inside.prisma = inside.connection = undefined;
    // While the storage is on, every promise in the process is slower.
    if (--state.open === 0) state.storage.disable();
  }
  for (const step of inside.afterCommit) await step();
  return result;
}

/**
 * Runs `step` now and gives its result or, inside a transaction, gives nothing and runs it after the commit.
 * Whatever waits on the network or on the engine goes here: the embedded database has only one connection.
 */
export async function afterCommit<T>(step: () => T | Promise<T>): Promise<T | undefined> {
  const inside = current();
  if (!inside) return step();
  inside.afterCommit.push(step);
}

type Defined<T> = { [Key in keyof T]: Exclude<T[Key], undefined> };

/** Drops the fields that are undefined. Prisma is set to refuse them, lest a missing filter expose every row. */
export const defined = <T extends object>(fields: T) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Defined<T>;
