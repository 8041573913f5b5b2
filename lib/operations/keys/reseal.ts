import { config } from '@/lib/config';
import { Prisma, query, sql } from '@/lib/db/client';
import { seal, sealedPrefix, unseal } from '@/lib/encryption';
import { log } from '@/lib/log';

/** Every column that holds sealed text, with its table's key. */
export const SEALED_COLUMNS = [
  { table: 'endpoint', key: 'id', column: 'sealed_credentials' },
  { table: 'signing_history', key: 'endpoint_id', column: 'sealed_history' },
  { table: 'mail', key: 'id', column: 'sealed_body' },
  { table: 'idempotency_key', key: 'key', column: 'sealed_answer' },
  // Last, so that a start without the old key is refused for as long as anything needs it.
  { table: 'install', key: 'id', column: 'key_check' },
];

const PAGE = 500;

let announced = false;

/** Says whether it found anything under an old key. */
async function resealPage(place: (typeof SEALED_COLUMNS)[number]) {
  const [table, key, column] = [`hookwell.${place.table}`, place.key, place.column].map((name) => Prisma.raw(name));
  const rows = await query<{ key: unknown; sealed: string }>(sql`
    select ${key} as key, ${column} as sealed from ${table}
    where not starts_with(${column}, ${sealedPrefix()}) limit ${PAGE}`);
  for (const row of rows) {
    // A value that has changed since, such as by the rotation of a secret, must not be put back.
    await query(sql`
      update ${table} set ${column} = ${seal(unseal(row.sealed))} where ${key} = ${row.key} and ${column} = ${row.sealed}`);
  }
  return rows.length > 0;
}

/** Moves a page of what OLD_SECRET_KEYS have sealed to SECRET_KEY. */
export async function reseal() {
  if (config().OLD_SECRET_KEYS.length === 0) return false;
  for (const place of SEALED_COLUMNS) {
    if (!(await resealPage(place))) continue;
    announced = false;
    return true;
  }
  if (!announced) {
    log().info('Everything is sealed with SECRET_KEY. Once every process runs with it, OLD_SECRET_KEYS can be removed');
  }
  announced = true;
  return false;
}
