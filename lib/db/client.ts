import { PrismaPg } from '@prisma/adapter-pg';
import { config } from '@/lib/config';
import { once } from '@/lib/once';
import { Prisma, PrismaClient } from './generated/client';
import { type Ambient, ambient, enginePool, pool } from './pool';

export * from './generated/client';

const prisma = once('prisma', () => new PrismaClient({ adapter: new PrismaPg(pool(), { schema: 'hookwell' }) }));

function current() {
  const transaction = ambient().getStore();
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

export type Query = typeof query;

/**
 * Plain SQL in a commit of its own, on the engine's connections. For the engine's shared batches, which must not join
 * the transaction of one caller, and never for a read that a user asks for.
 */
export async function queryAlone<Row = Record<string, unknown>>({ text, values }: Sql, settings?: string) {
  return (await enginePool().lend((connection) => connection.alone({ text, values }, settings))).rows as Row[];
}

/** `queryAlone` for a statement that must go by its indexes, however empty the statistics say that a table is. */
export const queryByIndex = <Row = Record<string, unknown>>(statement: Sql) =>
  queryAlone<Row>(statement, 'set local enable_seqscan = off; set local jit = off');

/** Like `queryAlone`, for several statements in one commit. `work` runs them with the function that it is given. */
export function transactionAlone<T>(work: (run: Query) => Promise<T>) {
  return enginePool().lend(async (connection) => {
    await connection.begin();
    const result = await work(async ({ text, values }) => (await connection.query(text, values)).rows);
    await connection.query('commit');
    return result;
  });
}

/** For what PostgreSQL refuses inside a transaction, such as `vacuum`. It must be written to wait for no lock. */
export async function maintain({ text }: Sql) {
  const statement = { text, query_timeout: config().DATABASE_URL ? 60_000 : undefined };
  await pool().lend((connection) => connection.query(statement));
}

/** Runs `work` in one transaction, which every `db()`, `query()` and nested `transaction()` below it joins. */
export async function transaction<T>(work: () => Promise<T>): Promise<T> {
  if (current()) return work();
  const inside: Ambient = { afterCommit: [] };
  const begin = async () =>
    await prisma().$transaction(
      async (client) => {
        inside.prisma = client;
        return await work();
      },
      // At its own timeout Prisma would roll back while `work` goes on, whose plain SQL would then commit alone.
      { maxWait: 60_000, timeout: 2 ** 31 - 1 },
    );
  let result: T;
  try {
    result = await ambient().run(inside, begin);
  } finally {
    inside.prisma = inside.connection = undefined;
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
