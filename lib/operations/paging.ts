import { z } from 'zod';
import { query, type Sql, sql } from '@/lib/db/client';
import { invalid } from '@/lib/errors';

/** A page ends early rather than hold more than this, though it always has one row. */
export const PAGE_BYTES = 2 * 1024 * 1024;

export const pageInput = z.object({
  limit: z.coerce.number().int().min(1).max(250).default(50),
  iterator: z.string().max(1024).nullish(),
  order: z.enum(['ascending', 'descending']).default('descending'),
});

export type PageInput = z.output<typeof pageInput>;

export interface Page<Row> {
  data: Row[];
  iterator: string | null;
  prevIterator: string | null;
  /** Whether nothing lies further in the direction of travel. */
  done: boolean;
  hasNext: boolean;
  hasPrevious: boolean;
}

/** What to read: `take` rows in key order, strictly past `cursor` when there is one. */
export interface Seek {
  cursor: string | undefined;
  descending: boolean;
  take: number;
}

const encode = (direction: '>' | '<', key: string) => Buffer.from(direction + key).toString('base64url');

function decode(iterator: string) {
  const [, direction, cursor] = /^([<>])([ -~]+)$/.exec(Buffer.from(iterator, 'base64url').toString()) ?? [];
  if (!cursor) throw invalid('iterator', 'Pass an iterator from an earlier answer, unchanged.');
  return { backwards: direction === '<', cursor };
}

/** The large part of a row, such as a payload, which stays in the database until the row is known to fit. */
export interface Bulk<Row> {
  keyOf(row: Row): string;
  /** A subquery for the size of the part that has this key. */
  bytes(key: Sql): Sql;
}

/** The size of a whole row of a table. */
export const rowBytes = (table: Sql, column: Sql) => (key: Sql) =>
  sql`(select octet_length(t::text) from ${table} t where ${column} = ${key})`;

/** Recursive, so that the database measures no row past the first that does not fit. */
async function bulkSizes<Row>(rows: Row[], { keyOf, bytes }: Bulk<Row>) {
  const sizes = await query<{ bytes: number }>(sql`
    with recursive sized(n, bytes, earlier) as (
      select 0, 0, 0
      union all
      select n + 1, coalesce(${bytes(sql`(${rows.map(keyOf)}::text[])[sized.n + 1]`)}, 0), earlier + bytes
      from sized where n < ${rows.length} and earlier + bytes <= ${PAGE_BYTES}
    )
    select bytes from sized where n > 0 order by n`);
  return sizes.map((size) => size.bytes);
}

/** As many of the first rows as fit into PAGE_BYTES, with their `bulk`. */
export async function fitting<Row>(rows: Row[], bulk?: Bulk<Row>) {
  if (rows.length <= 1) return rows;
  const sizes = bulk ? await bulkSizes(rows, bulk) : [];
  let total = 0;
  const over = rows.findIndex(
    (row, n) => (total += Buffer.byteLength(JSON.stringify(row)) + (sizes[n] ?? 0)) > PAGE_BYTES,
  );
  return over < 0 ? rows : rows.slice(0, Math.max(over, 1));
}

/**
 * Pages by a unique ASCII key, so that each row appears once in either direction however the table changes.
 * `read` must leave out whatever can be large, and `bulk` name it: the caller loads that for the page's rows alone.
 */
export async function page<Row>(
  { limit, iterator, order }: PageInput,
  keyOf: (row: Row) => string,
  read: (seek: Seek) => Promise<Row[]>,
  bulk?: Bulk<Row>,
): Promise<Page<Row>> {
  const { backwards, cursor } = iterator ? decode(iterator) : { backwards: false, cursor: undefined };
  const rows = await read({ cursor, descending: (order === 'descending') !== backwards, take: limit + 1 });
  const kept = await fitting(rows.slice(0, limit), bulk);
  const more = rows.length > kept.length;
  const data = backwards ? kept.toReversed() : kept;
  const [first, last] = data.length ? [keyOf(data[0]!), keyOf(data.at(-1)!)] : [cursor, cursor];
  return {
    data,
    iterator: last ? encode('>', last) : null,
    prevIterator: first ? encode('<', first) : null,
    done: !more,
    hasNext: backwards || more,
    hasPrevious: backwards ? more : cursor !== undefined,
  };
}

/** `page` for rows that can be large as a whole: it reads their keys, and then `load`s those that fit. */
export async function pageByKeys<Key extends string, Row extends Record<Key, string>>(
  input: PageInput,
  key: Key,
  source: {
    keys(seek: Seek): Promise<Record<Key, string>[]>;
    bytes?: Bulk<Row>['bytes'];
    load(keys: string[]): Promise<Row[]>;
  },
): Promise<Page<Row>> {
  const keyOf = (row: Record<Key, string>) => row[key];
  const keys = await page(input, keyOf, source.keys, source.bytes && { keyOf, bytes: source.bytes });
  const rows = new Map((await source.load(keys.data.map(keyOf))).map((row) => [keyOf(row), row]));
  return { ...keys, data: keys.data.flatMap((row) => rows.get(keyOf(row)) ?? []) };
}

/** A Seek as arguments of Prisma's `findMany`, on the unique field `key`. */
export function seekBy<Key extends string, Where extends object>(key: Key, seek: Seek, where: Where) {
  const past = seek.cursor === undefined ? {} : { [key]: seek.descending ? { lt: seek.cursor } : { gt: seek.cursor } };
  return {
    where: { AND: [where, past as Where] },
    orderBy: { [key]: seek.descending ? 'desc' : 'asc' } as Record<Key, 'asc' | 'desc'>,
    take: seek.take,
  };
}
