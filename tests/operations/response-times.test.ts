import { beforeEach, expect, test } from 'vitest';
import { query, sql } from '@/lib/db/client';
import { tallyAttempts } from '@/lib/engine/sql/tally-attempts';
import { foldTallies } from '@/lib/engine/summaries';
import { getStats } from '@/lib/operations/stats/get-stats';
import { openInProcess } from '../support/in-process';

await openInProcess();

const admin = { kind: 'admin', role: 'admin', id: 'usr_admin', label: 'admin@example.com' };
const times = (count, ms) => Array.from({ length: count }, (_, index) => (typeof ms === 'number' ? ms : ms(index)));
const responseTimes = async () => (await getStats(admin, {}, { range: 'week' })).responseTimes;

const forget = () => query(sql`delete from hookwell.attempt_summary`);
beforeEach(forget);

async function count(durations, at = new Date()) {
  await query(sql`
    with result as (
      select 'ep_1' as endpoint, 'app_1' as subscriber, null as cause, false as test, unnest(${durations}::int[]) as ms)
    ${tallyAttempts(sql`${at}::timestamptz`)}`);
  await foldTallies();
}

test.each([0, 1, 17, 1024, 1500, 2047, 15_000])('answers that all took %i ms give just that', async (ms) => {
  await count(times(40, ms));
  expect(await responseTimes()).toEqual({ meanMs: ms, p50Ms: ms, p95Ms: ms });
});

test.each([
  ['even', times(1000, (n) => n + 1)],
  ['close together', times(40, (n) => 1500 + (n % 7))],
  ['long-tailed', times(500, (n) => Math.round(20 * 1.013 ** n))],
  ['at both ends of a band', [...times(96, 1024), ...times(4, 2047)]],
  ['mostly quick', [...times(94, 3), ...times(5, 520), 1000]],
])('the percentiles of %s answers are within 5%%, and not above the slowest', async (_, durations) => {
  // In parts, so that rows are added to and several hours are read.
  for (const part of [0, 1, 2]) {
    const at = new Date(Date.now() - (part === 2 ? 30 * 3_600_000 : 0));
    await count(
      durations.filter((_, index) => index % 3 === part),
      at,
    );
  }
  const sorted = durations.toSorted((a, b) => a - b);
  const { p50Ms, p95Ms } = await responseTimes();
  expect(Math.abs(p50Ms / sorted[sorted.length * 0.5 - 1] - 1)).toBeLessThan(0.05);
  expect(Math.abs(p95Ms / sorted[sorted.length * 0.95 - 1] - 1)).toBeLessThan(0.05);
  expect(p95Ms).toBeLessThanOrEqual(sorted.at(-1));
});

test('a band takes one row, however its durations differ', async () => {
  await count(times(1024, (n) => 1024 + n));
  const rows = await query(sql`select slices from hookwell.attempt_summary where endpoint_id = '' and span = 'hour'`);
  expect(rows).toEqual([{ slices: times(16, 64) }]);
});

test('what the first release stored still reads, alone and with newer attempts', async () => {
  await query(sql`
    insert into hookwell.attempt_summary (endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms)
    values ('', '', 'hour', date_trunc('hour', now(), 'UTC'), 11, 20, 0, 30000)`);
  await query(sql`
    insert into hookwell.attempt_tally (endpoint_id, subscriber_id, starts_at, band, succeeded, failed, duration_ms)
    values ('ep_1', 'app_1', date_trunc('minute', now()), 11, 20, 0, 30000)`);
  expect(await responseTimes()).toEqual({ meanMs: 1500, p50Ms: 1500, p95Ms: 1500 });
  await count([...times(10, 1500), ...times(10, 6000)]);
  expect(await responseTimes()).toEqual({ meanMs: 2250, p50Ms: 1500, p95Ms: 6000 });
});
