import { z } from 'zod';
import { invalid } from '@/lib/errors';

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

/** Pages by a unique ASCII key, so that each row appears once in either direction however the table changes. */
export async function page<Row>(
  { limit, iterator, order }: PageInput,
  keyOf: (row: Row) => string,
  read: (seek: Seek) => Promise<Row[]>,
): Promise<Page<Row>> {
  const { backwards, cursor } = iterator ? decode(iterator) : { backwards: false, cursor: undefined };
  const rows = await read({ cursor, descending: (order === 'descending') !== backwards, take: limit + 1 });
  const more = rows.length > limit;
  const data = backwards ? rows.slice(0, limit).reverse() : rows.slice(0, limit);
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

/** A Seek as arguments of Prisma's `findMany`, on the unique field `key`. */
export function seekBy<Key extends string, Where extends object>(key: Key, seek: Seek, where: Where) {
  const past = seek.cursor === undefined ? {} : { [key]: seek.descending ? { lt: seek.cursor } : { gt: seek.cursor } };
  return {
    where: { AND: [where, past as Where] },
    orderBy: { [key]: seek.descending ? 'desc' : 'asc' } as Record<Key, 'asc' | 'desc'>,
    take: seek.take,
  };
}
