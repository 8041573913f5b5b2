import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { query, sql, transaction } from '@/lib/db/client';
import { closePools } from '@/lib/db/pool';
import { timeOfId } from '@/lib/ids';
import { listAudit, listAuditActions } from '@/lib/operations/audit/list-audit';
import { dismissDeliveries } from '@/lib/operations/deliveries/dismiss-deliveries';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { countFailures } from '@/lib/operations/failures/count-failures';
import { diagnoseFailures } from '@/lib/operations/failures/diagnose';
import { listFailures } from '@/lib/operations/failures/list-failures';
import { getSending, setSendingAddresses, setSendingPaused } from '@/lib/operations/install/sending';
import { search } from '@/lib/operations/search/search';
import { countEndpointDeliveries } from '@/lib/operations/stats/endpoint-counts';
import { getEndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { getStats } from '@/lib/operations/stats/get-stats';
import { getQueueStatus } from '@/lib/operations/stats/queue-status';
import { getSubscriberHealth } from '@/lib/operations/stats/subscriber-health';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

// One history, made by the real engine, is read by the operations in this process. Later tests add to it.

const admin = { kind: 'admin', role: 'admin', id: 'usr_admin', label: 'admin@example.com' };
const support = { ...admin, role: 'support' };
const sum = (values) => values.reduce((total, value) => total + value, 0);

let hookwell, receiver, acme, globex, member, healthy, broken, retrying, disabled, acmeEvents;

async function post(route, body) {
  const answer = await hookwell.api('POST', route, body);
  expect(answer.status, answer.text).toBeLessThan(300);
  return answer.body;
}

const addEndpoint = (app, path, fields = {}) =>
  post(`/app/${app.id}/endpoint`, { url: receiver.url + path, ...fields });
const publish = (app, fields = {}) =>
  post(`/app/${app.id}/msg`, { eventType: 'invoice.paid', payload: { n: 1 }, ...fields });
const attempts = async () => (await hookwell.sql('select count(*)::int from hookwell.attempt'))[0].count;

beforeAll(async () => {
  hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none' } });
  Object.assign(process.env, { DATABASE_URL: hookwell.env.DATABASE_URL, SECRET_KEY: hookwell.env.SECRET_KEY });
  receiver = await startReceiver(({ path }) => ({ status: Number(path.slice(1, 4)), body: `answer of ${path}` }));
  acme = await post('/app', { name: 'Acme 100%', uid: 'acme' });
  globex = await post('/app', { name: 'Globex', uid: 'globex' });
  member = { kind: 'member', id: 'usr_member', label: 'dev@example.com', roles: { [acme.id]: 'owner' } };
  healthy = await addEndpoint(acme, '200');
  broken = await addEndpoint(acme, '500/billing', { uid: 'billing' });
  retrying = await addEndpoint(globex, '500/crm', { retrySchedule: '1h' });
  disabled = await addEndpoint(globex, '200/old');
  acmeEvents = [];
  for (const n of [1, 2, 3, 4])
    acmeEvents.push(await publish(acme, { eventId: `order-${n}`, tags: [`batch-${n % 2}`] }));
  await hookwell.api('PATCH', `/app/globex/endpoint/${disabled.id}`, { disabled: true });
  for (const n of [1, 2]) await publish(globex, { eventId: `order-${n}` });
  await until('every first attempt', async () => (await attempts()) === 10 && (await countFailures(admin)).count === 8);
});

afterAll(async () => {
  await closePools();
  await Promise.all([hookwell.stop(), receiver.stop()]);
});

describe('stats', () => {
  test.each(['hour', 'day', 'week', 'month'])('count each attempt once over the last %s', async (range) => {
    await expect.poll(() => getStats(admin, {}, { range })).toMatchObject({ succeeded: 4, failed: 6 });
    expect(await getStats(member, { subscriber: 'acme' }, { range })).toMatchObject({ succeeded: 4, failed: 4 });
    const { bars, responseTimes } = await getStats(member, { subscriber: 'acme', endpoint: 'billing' }, { range });
    expect([sum(bars.map((bar) => bar.succeeded)), sum(bars.map((bar) => bar.failed))]).toEqual([0, 4]);
    const [{ mean }] = await hookwell.sql(
      'select round(avg(duration_ms))::int as mean from hookwell.attempt where endpoint_id = $1',
      [broken.id],
    );
    expect(responseTimes.meanMs).toBe(mean);
  });

  test('give the health of endpoints and subscribers', async () => {
    const health = await getEndpointHealth(admin, 'globex');
    expect(health.get(retrying.id)).toMatchObject({ waiting: 2, retrying: 2, failed: 0, skipped: 0 });
    expect(sum(health.get(retrying.id).sparkline.failed)).toBe(2);
    expect(health.get(disabled.id)).toMatchObject({ waiting: 0, skipped: 2 });
    expect((await getSubscriberHealth(admin, [globex.id])).get(globex.id)).toEqual({
      endpoints: 2,
      failing: 1,
      disabled: 1,
      unresolved: 4,
    });
  });

  test("count an endpoint's deliveries by the time of publishing", async () => {
    const ref = { subscriber: 'acme', endpoint: healthy.id };
    expect(await countEndpointDeliveries(member, ref)).toEqual({
      delivered: 4,
      untried: 0,
      retrying: 0,
      failed: 0,
      skipped: 0,
    });
    const since = timeOfId(acmeEvents[3].id);
    const expected = acmeEvents.filter(({ id }) => timeOfId(id) >= since).length;
    expect(await countEndpointDeliveries(member, { ...ref, endpoint: 'billing' }, { since })).toMatchObject({
      delivered: 0,
      failed: expected,
    });
  });
});

describe('search', () => {
  const found = async (q, actor = admin, subscriber = undefined) =>
    (await search(actor, subscriber, { q })).map(({ id }) => id);

  test('finds ids, uids, names, URLs and tags, as people paste them', async () => {
    const [attempt] = await hookwell.sql('select id from hookwell.attempt');
    for (const id of [acme.id, broken.id, acmeEvents[0].id, attempt.id])
      expect(await found(` "${id}"\n`)).toEqual([id]);
    expect(await found('GLOB')).toEqual([globex.id]);
    expect(await found('/500/crm')).toEqual([retrying.id]);
    expect(await found('batch-1')).toEqual([acmeEvents[2].id, acmeEvents[0].id]);
    expect(await found('order-1')).toHaveLength(2);
    expect(await found('%')).toEqual([acme.id]);
  });

  test("finds nothing of another subscriber's", async () => {
    expect(await found('order-1', member, 'acme')).toEqual([acmeEvents[0].id]);
    const [attempt] = await hookwell.sql('select id from hookwell.attempt where endpoint_id = $1', [retrying.id]);
    for (const q of [globex.id, 'Globex', retrying.id, 'crm', attempt.id])
      expect(await found(q, member, 'acme')).toEqual([]);
  });
});

describe('failures', () => {
  test('are grouped by endpoint, largest first, and paged', async () => {
    const first = await listFailures(support, { limit: 1 });
    expect(first.data).toMatchObject([
      {
        count: 4,
        failed: 4,
        cause: 'server_error',
        firstAt: timeOfId(acmeEvents[0].id),
        endpoint: { id: broken.id, subscriberName: 'Acme 100%' },
        sample: { statusCode: 500, response: 'answer of /500/billing' },
      },
    ]);
    const rest = await listFailures(support, { iterator: first.iterator });
    expect(rest.data).toMatchObject([
      { key: disabled.id, skipped: 2, sample: null },
      { key: retrying.id, pending: 2, sample: { response: 'answer of /500/crm' } },
    ]);
  });

  test('are grouped by cause across subscribers', async () => {
    expect((await listFailures(support, { groupBy: 'cause' })).data).toMatchObject([
      {
        cause: 'server_error',
        pending: 2,
        failed: 4,
        subscribers: 2,
        endpoints: 2,
        firstAt: timeOfId(acmeEvents[0].id),
        sample: { response: 'answer of /500/crm' },
      },
      { cause: null, skipped: 2, sample: null },
    ]);
    const { iterator } = await listFailures(support, { groupBy: 'cause', limit: 1 });
    expect((await listFailures(support, { groupBy: 'cause', iterator })).data).toMatchObject([{ key: 'skipped' }]);
  });

  test('read the same before and after their counts are merged', async () => {
    const read = () =>
      Promise.all([countFailures(support), listFailures(support), listFailures(support, { groupBy: 'cause' })]);
    await until(
      'the merge',
      async () => !(await hookwell.sql('select from hookwell.failure_count where not merged')).length,
    );
    const merged = await read();
    // The worker cannot merge what this transaction has not committed.
    await transaction(async () => {
      for (const at of [new Date(), null]) {
        await query(sql`update hookwell.delivery set dismissed_at = ${at} where endpoint_id = ${broken.id}`);
        if (at)
          expect(await countFailures(support)).toMatchObject({ count: 4, failed: 0, endpoints: 2, subscribers: 1 });
      }
      expect(await read()).toEqual(merged);
    });
  });

  test.each([
    {},
    { groupBy: 'cause' },
    { groupBy: 'cause', status: ['failed'] },
    { cause: 'server_error', subscriber: 'globex' },
  ])("each group's filter names exactly its deliveries: %j", async (input) => {
    const { data } = await listFailures(support, input);
    expect(data).not.toEqual([]);
    for (const { filter, count } of data) expect((await listDeliveries(support, filter)).data).toHaveLength(count);
  });

  test('shrink and leave as they are dismissed', async () => {
    await dismissDeliveries(support, { endpoint: broken.id, event: acmeEvents[0].id }, { note: 'Sent by hand' });
    const [group] = (await listFailures(member, { subscriber: 'acme' })).data;
    expect(group).toMatchObject({ count: 3, firstAt: timeOfId(acmeEvents[1].id) });
    await dismissDeliveries(support, group.filter, { note: 'Not wanted' });
    expect((await listFailures(member, { subscriber: 'acme' })).data).toEqual([]);
  });

  test('point to the receivers, until most endpoints of many subscribers fail', async () => {
    expect(await diagnoseFailures(support)).toMatchObject({
      verdict: 'receivers',
      cause: 'server_error',
      active: 3,
      failing: 2,
    });
    const third = await post('/app', { name: 'Initech' });
    await addEndpoint(third, '500');
    await publish(third);
    await expect.poll(() => diagnoseFailures(support)).toMatchObject({ verdict: 'widespread', failingSubscribers: 3 });
  });
});

describe('the install', () => {
  test('holds deliveries while paused, tells how long they have been due, and sends them on resuming', async () => {
    await setSendingPaused(admin, { paused: true });
    const { id } = await publish(acme);
    expect(await getQueueStatus(support)).toMatchObject({ paused: true, waiting: 4, oldestDueMs: null });
    expect((await getEndpointHealth(member, 'acme')).get(healthy.id)).toMatchObject({ waiting: 1, retrying: 0 });

    await hookwell.restart({ WORKER: 'off' });
    await setSendingPaused(admin, { paused: false });
    await hookwell.sql(`update hookwell.queue set due_at = now() - interval '1 hour' where event_id = $1`, [id]);
    await hookwell.sql(`update hookwell.install set worker_ran_at = now() - interval '1 hour'`);
    const stalled = await getQueueStatus(support);
    expect(stalled.stalled).toBe(true);
    expect(Math.floor(stalled.oldestDueMs / 3_600_000)).toBe(1);
    expect(await attempts()).toBe(11);

    // What waits to be erased is not late.
    const markDeleted = (at) => hookwell.sql(`update hookwell.subscriber set deleted_at = $1 where uid = 'acme'`, [at]);
    await markDeleted(new Date());
    expect(await getQueueStatus(support)).toMatchObject({ oldestDueMs: null });
    await markDeleted(null);

    await hookwell.cron();
    // The three that were held, and the two that had failed before the pause.
    expect(await attempts()).toBe(15);
    expect(await getQueueStatus(support)).toMatchObject({ stalled: false, waiting: 2, oldestDueMs: null });
  });

  test('keeps sending addresses, and names a bad one', async () => {
    await setSendingAddresses(admin, { sendingAddresses: [' 203.0.113.7', '2001:DB8::/64', '203.0.113.7'] });
    await expect(setSendingAddresses(admin, { sendingAddresses: ['203.0.113'] })).rejects.toThrow(
      '203.0.113 is not an IP address',
    );
    expect((await getSending(member, 'acme')).sendingAddresses).toEqual(['203.0.113.7', '2001:db8::/64']);
    const [{ detail }] = (await listAudit(support, { action: 'sending.addresses_changed' })).data;
    expect(detail.changes).toEqual({ sendingAddresses: { from: [], to: ['203.0.113.7', '2001:db8::/64'] } });
  });

  test('has an audit log that can be filtered', async () => {
    const actions = async (input) => (await listAudit(support, input)).data.map(({ action }) => action);
    expect(await actions({ actor: 'ADMIN@example', limit: 3 })).toEqual([
      'sending.addresses_changed',
      'sending.resumed',
      'sending.paused',
    ]);
    expect(await actions({ about: disabled.id })).toEqual(['endpoint.disabled', 'endpoint.created']);
    expect((await listAudit(support, { about: 'acme', action: 'endpoint.created' })).data).toMatchObject([
      { targetId: broken.id, subscriberName: 'Acme 100%' },
      { targetId: healthy.id },
    ]);
    expect(await actions({ since: new Date(Date.now() + 60_000) })).toEqual([]);
    expect(await listAuditActions(support)).toContain('delivery.dismissed');
  });
});

test('each operation refuses an actor beyond its reach', async () => {
  const refusals = {
    forbidden: [
      () => getStats(member, {}),
      () => getQueueStatus(member),
      () => getSubscriberHealth(member, [acme.id]),
      () => listFailures(member),
      () => countFailures(member),
      () => diagnoseFailures(member),
      () => search(member, undefined, { q: 'acme' }),
      () => listAudit(member),
      () => listAuditActions(member),
      () => setSendingPaused(support, { paused: true }),
      () => setSendingAddresses(support, { sendingAddresses: [] }),
    ],
    not_found: [
      () => getStats(member, { subscriber: 'globex' }),
      () => getStats(member, { subscriber: 'acme', endpoint: retrying.id }),
      () => getEndpointHealth(member, 'globex'),
      () => countEndpointDeliveries(member, { subscriber: 'globex', endpoint: retrying.id }),
      () => listFailures(member, { subscriber: 'globex' }),
      () => search(member, 'globex', { q: 'crm' }),
      () => getSending(member, 'globex'),
    ],
  };
  for (const [code, calls] of Object.entries(refusals)) {
    for (const call of calls) await expect(call(), String(call)).rejects.toMatchObject({ code });
  }
});
