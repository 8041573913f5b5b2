import { expect, test } from 'vitest';
import { maintain, query, queryAlone, sql } from '@/lib/db/client';
import { recordResults } from '@/lib/engine/sql/record-results';
import { refreshStatistics } from '@/lib/worker/statistics';
import { openInProcess } from '../support/in-process';
import { deliveredRow } from '../support/results';
import { until } from '../support/until';

// Statements go one at a time, so each pool has one connection, which keeps its own counts of rows read.
await openInProcess();
await query(sql`alter table hookwell.queue set (autovacuum_enabled = false)`);

const fill = (first, last) =>
  query(sql`
    insert into hookwell.queue (event_id, endpoint_id, subscriber_id, event_type, bytes, lease)
    select 'msg_' || n, 'ep', 'app', 'order.paid', 1, 1 from generate_series(${first}::int, ${last}::int) n`);

/** Leaves the queue as a vacuum after a burst does: with large indexes, and statistics that know of only `left` rows. */
async function emptyAfterBurst(left) {
  await query(sql`truncate hookwell.queue`);
  await fill(1, 50_000);
  await query(sql`delete from hookwell.queue where substr(event_id, 5)::int > ${Math.max(left, 1)}`);
  await until('the heap to shrink', async () => {
    await maintain(sql`vacuum hookwell.queue`);
    return (await query(sql`select from pg_class where oid = 'hookwell.queue'::regclass and relpages = 1`)).length;
  });
  await fill(-2000, 0);
  await query(sql`delete from hookwell.queue where substr(event_id, 5)::int not between 1 and ${left}`);
  await query(sql`analyze hookwell.queue`);
}

const knownRows = async () =>
  (await query(sql`select reltuples from pg_class where oid = 'hookwell.queue'::regclass`))[0].reltuples;

async function rowsRead() {
  for (const run of [query, queryAlone]) await run(sql`select pg_stat_force_next_flush()`);
  const [{ count }] = await query(sql`
    select (seq_tup_read + idx_tup_fetch)::int as count from pg_stat_user_tables where relname = 'queue'`);
  return count;
}

test.each([0, 3])('recording reads only its own rows of a queue that is thought to hold %i', async (left) => {
  await emptyAfterBurst(left);
  await fill(101, 2100);
  const results = Array.from({ length: 200 }, (_, n) => deliveredRow(`msg_${101 + n}`));
  const before = await rowsRead();
  await recordResults(results, [], 1000);
  expect((await rowsRead()) - before).toBe(results.length);
});

test('a table that was last seen nearly empty is analyzed once it has filled, and not before', async () => {
  await emptyAfterBurst(3);
  await fill(101, 150);
  await refreshStatistics();
  expect(await knownRows()).toBe(3);
  await fill(151, 1100);
  await refreshStatistics();
  expect(await knownRows()).toBe(1003);
});
