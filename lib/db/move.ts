import pg from 'pg';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { connectPlainly } from './address';
import { markMoved } from './embedded';
import { migrate } from './migrate';
import { pool } from './pool';

const BLOCKS_PER_READ = 256;
const BYTES_PER_WRITE = 8 * 1024 * 1024;

const qualified = (name: string) => `hookwell.${pg.escapeIdentifier(name)}`;

/** Hookwell's tables, each after those that it refers to. */
async function listTables(database: pg.ClientBase | pg.Pool) {
  const { rows } = await database.query<{ name: string; parents: string[] }>(`
    select t.relname as name, array(
      select p.relname::text from pg_constraint k join pg_class p on p.oid = k.confrelid
      where k.conrelid = t.oid and p.oid <> t.oid) as parents
    from pg_class t
    where t.relnamespace = to_regnamespace('hookwell') and t.relkind = 'r' and t.relname <> '_prisma_migrations'
    order by 1`);
  const ordered = new Set<string>();
  function add(name: string) {
    rows.find((row) => row.name === name)?.parents.forEach(add);
    ordered.add(name);
  }
  for (const { name } of rows) add(name);
  return [...ordered];
}

/** Migrating makes the install's row and the hidden subscriber. Any other row is somebody's data. */
async function refuseIfUsed(target: pg.Client) {
  for (const name of await listTables(target)) {
    if (name === 'install') continue;
    const others = name === 'subscriber' ? `where id <> '${SYSTEM_SUBSCRIBER_ID}'` : '';
    if ((await target.query(`select from ${qualified(name)} ${others} limit 1`)).rowCount) {
      throw new Error(`The target already has data (in hookwell.${name}), so nothing was copied. Use an empty one.`);
    }
  }
}

/** The places of a table's rows, in groups of a bounded size. The embedded database has no cursors, nor every table a key. */
async function* rowGroups(table: string) {
  const size = `select (pg_relation_size($1) / current_setting('block_size')::int)::int as blocks`;
  const [{ blocks }] = (await pool().query(size, [table])).rows;
  for (let block = 0; block < blocks; block += BLOCKS_PER_READ) {
    const { rows } = await pool().query<{ place: string; bytes: number }>(
      `select ctid as place, octet_length(whole::text) as bytes from ${table} whole where ctid >= $1 and ctid < $2`,
      [`(${block},0)`, `(${block + BLOCKS_PER_READ},0)`],
    );
    let [group, total] = [[] as string[], 0];
    for (const { place, bytes } of rows) {
      group.push(place);
      if ((total += bytes) < BYTES_PER_WRITE) continue;
      yield group;
      [group, total] = [[], 0];
    }
    if (group.length) yield group;
  }
}

/** Rows travel in PostgreSQL's own text form, so no value is ever parsed here. */
async function copyTable(target: pg.Client, table: string) {
  // What a trigger once wrote is copied with its own table.
  await target.query(`alter table ${table} disable trigger user`);
  let copied = 0;
  for await (const places of rowGroups(table)) {
    const { rows } = await pool().query(`select whole::text from ${table} whole where ctid = any($1)`, [places]);
    const texts = rows.map(({ whole }) => whole);
    copied += (await target.query(`insert into ${table} select * from unnest($1::${table}[])`, [texts])).rowCount!;
  }
  await target.query(`alter table ${table} enable trigger user`);
  const [{ count }] = (await pool().query(`select count(*) from ${table}`)).rows;
  if (copied !== Number(count)) throw new Error(`Only ${copied} of the ${count} rows of ${table} could be read.`);
  return copied;
}

async function copySequences(target: pg.Client) {
  const { rows } = await pool().query(
    `select sequencename as name, last_value from pg_sequences where schemaname = 'hookwell' and last_value is not null`,
  );
  for (const { name, last_value } of rows) await target.query('select setval($1, $2)', [qualified(name), last_value]);
}

/** Copies the open database, which nothing else may be writing to, in one transaction. Gives each table's row count. */
export async function moveDatabase(targetUrl: string, dataDir: string) {
  const target = await connectPlainly(targetUrl);
  try {
    // Asked before migrating too, so that a refused target is left as it was.
    await refuseIfUsed(target);
    await migrate(targetUrl);
    const names = await listTables(pool());
    const tables = names.map(qualified).join(', ');
    await target.query(`begin; lock table ${tables}`);
    await refuseIfUsed(target);
    await target.query(`truncate ${tables}`);
    const counts: Record<string, number> = {};
    for (const name of names) counts[name] = await copyTable(target, qualified(name));
    await copySequences(target);
    await target.query(`analyze ${tables}`);
    // Before the commit, so that a crash between the two cannot leave two databases that both start.
    markMoved(dataDir);
    await target.query('commit');
    return counts;
  } finally {
    await target.end();
  }
}
