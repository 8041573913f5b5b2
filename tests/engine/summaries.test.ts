import { expect, test } from 'vitest';
import { query, sql } from '@/lib/db/client';
import { foldDeliveryTallies, foldTallies, mergeFailureCounts } from '@/lib/engine/summaries';
import { openInProcess } from '../support/in-process';

await openInProcess();

const ROWS = sql`from generate_series(1, 25000) n`;

test.each([
  [
    'attempts',
    foldTallies,
    sql`insert into hookwell.attempt_tally (endpoint_id, subscriber_id, starts_at, band, succeeded, failed, duration_ms)
      select 'ep_' || n % 10, 'app', now(), 1, 1, 0, 1 ${ROWS}`,
    sql`select sum(succeeded)::int from hookwell.attempt_summary where endpoint_id = '' and span = 'hour'`,
  ],
  [
    'deliveries',
    foldDeliveryTallies,
    sql`insert into hookwell.delivery_tally (endpoint_id, period_id, subscriber_id, count)
      select 'ep_' || n % 10, 'msg_0000', 'app', 1 ${ROWS}`,
    sql`select sum(count)::int from hookwell.delivery_count`,
  ],
  [
    'failures',
    mergeFailureCounts,
    sql`insert into hookwell.failure_count (subscriber_id, endpoint_id, status, count)
      select 'app', 'ep_' || n % 2500, 'failed', 1 ${ROWS}`,
    sql`select sum(count)::int from hookwell.failure_count where merged`,
  ],
])('a backlog of counts of %s is folded page by page, and adds up', async (_name, fold, fill, total) => {
  await query(fill);
  expect([await fold(), await query(total)]).toEqual([true, [{ sum: 20_000 }]]);
  expect([await fold(), await query(total)]).toEqual([false, [{ sum: 25_000 }]]);
});
