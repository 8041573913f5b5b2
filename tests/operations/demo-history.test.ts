import { expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { db, query, sql } from '@/lib/db/client';
import { listAlerts } from '@/lib/operations/alerts/list-alerts';
import { countDeliveries } from '@/lib/operations/deliveries/count-deliveries';
import { upsertEndpoint } from '@/lib/operations/endpoints/upsert-endpoint';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import { deleteOldRows } from '@/lib/operations/retention/delete-old-rows';
import { sweepEvents } from '@/lib/operations/retention/sweep-events';
import { getStats } from '@/lib/operations/stats/get-stats';
import { upsertSubscriber } from '@/lib/operations/subscribers/upsert-subscriber';
import { idFloor } from '@/lib/ids';
import { SETTINGS, SUBSCRIBERS, TROUBLED } from '../../scripts/demo/catalog.js';
import { addHistory } from '../../scripts/demo/history.js';
import { openInProcess } from '../support/in-process';

await openInProcess(SETTINGS);

// Nothing is sent: no worker runs here.
for (const { uid: subscriber, name, endpoints } of SUBSCRIBERS) {
  await upsertSubscriber(SYSTEM, subscriber, { name, alertEmails: ['oncall@example.com'] });
  for (const [endpoint, eventTypes] of Object.entries(endpoints)) {
    await upsertEndpoint(SYSTEM, { subscriber, endpoint }, { url: `http://127.0.0.1:8000/${endpoint}`, eventTypes });
  }
}
await addHistory(SYSTEM);
const events = await db().event.count();

test('retention and a second start leave the history as it is', async () => {
  await addHistory(SYSTEM);
  while ((await sweepEvents()) || (await deleteOldRows()));
  expect(events).toBeGreaterThan(8000);
  expect(await db().event.count()).toBe(events);
});

test.each(['day', 'week', 'month'])('the chart of a %s counts the attempts in the log', async (range) => {
  const { succeeded, failed, bars } = await getStats(SYSTEM, {}, { range });
  const start = bars[0].startsAt;
  // A chart counts an attempt when it ends, and an id holds its start.
  const around = await query(sql`
    select id, duration_ms as ms, cause from hookwell.attempt where id > ${idFloor('atmpt', start - 10_000)}`);
  const logged = around.filter(({ id, ms }) => id >= idFloor('atmpt', start - ms));
  expect([succeeded + failed, failed]).toEqual([logged.length, logged.filter(({ cause }) => cause).length]);
  expect(logged.length).toBeGreaterThan(200);
});

test('the counts agree with the log, and all was delivered in the end', async () => {
  expect((await countDeliveries(SYSTEM, {})).total).toBe(events);
  expect((await countDeliveries(SYSTEM, { unresolved: true })).total).toBe(0);
  const [{ counted }] = await query(sql`select sum(attempt_count)::int as counted from hookwell.delivery`);
  expect(await db().attempt.count()).toBe(counted);
});

test('the alerts and the recovery tell of the deliveries that ran out of retries', async () => {
  const exhausted = await db().delivery.count({ where: { attemptCount: 5 } });
  expect(exhausted).toBeGreaterThan(20);
  const alerts = await listAlerts(SYSTEM, TROUBLED);
  const total = (kind) => alerts.reduce((sum, alert) => sum + (alert.kind === kind ? alert.count : 0), 0);
  expect(['exhausted', 'failing', 'recovered'].map(total)).toEqual([exhausted, 1, 1]);
  expect(alerts[0].kind).toBe('recovered');
  expect((await listRecoveries(SYSTEM)).data).toMatchObject([
    { status: 'finished', total: exhausted, delivered: exhausted, remaining: 0 },
  ]);
});
