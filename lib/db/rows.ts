import { Prisma, sql } from './client';

type Type = 'text' | 'bytea' | 'int' | 'float8' | 'boolean' | 'timestamptz';

const OIDS = { text: 25, bytea: 17, int: 23 };

/** PostgreSQL's binary form of an array, which pg sends as it is. Reading JSON instead cost the server a third more. */
function binaryArray(values: unknown[], type: keyof typeof OIDS) {
  let most = 20;
  for (const value of values) {
    most += 8 + (typeof value === 'string' ? value.length * 3 : value instanceof Uint8Array ? value.length : 0);
  }
  const buffer = Buffer.allocUnsafe(most);
  let at = 0;
  // One dimension, that may hold nulls, of this type and length, counted from 1.
  for (const word of [1, 1, OIDS[type], values.length, 1]) at = buffer.writeInt32BE(word, at);
  for (const value of values) {
    let length = -1;
    if (typeof value === 'string') length = buffer.write(value, at + 4);
    else if (typeof value === 'number') length = buffer.writeInt32BE(value, at + 4) - at - 4;
    else if (value instanceof Uint8Array) length = (buffer.set(value, at + 4), value.length);
    at = buffer.writeInt32BE(length, at) + Math.max(length, 0);
  }
  return buffer.subarray(0, at);
}

const asText = (value: unknown) => (value instanceof Date ? value.toISOString() : value?.toString());

/** A subquery that gives `rows` in order, for statements that handle thousands at once. What is undefined is null. */
export function rowsOf<Row>(rows: Row[], types: { [Name in keyof Row]?: Type }) {
  const values: Buffer[] = [];
  const texts = ['(select '];
  for (const [name, type] of Object.entries(types) as [keyof Row & string, Type][]) {
    const column = rows.map((row) => row[name]);
    const comma = values.length ? ', ' : '';
    // The first column is always sent, since it decides the number of rows.
    if (comma && column.every((value) => value == null)) {
      texts[texts.length - 1] += `, null::${type} as "${name}"`;
      continue;
    }
    const native = type in OIDS ? (type as keyof typeof OIDS) : undefined;
    values.push(binaryArray(native ? column : column.map(asText), native ?? 'text'));
    texts[texts.length - 1] += `${comma}unnest(`;
    texts.push(`::${native ?? 'text'}[])::${type}${type === 'text' ? ' collate "C"' : ''} as "${name}"`);
  }
  return sql`${new Prisma.Sql(texts, values)})`;
}
