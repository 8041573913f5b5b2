import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { countDismissible, dismissDeliveries } from '@/lib/operations/deliveries/dismiss-deliveries';
import { countDeliveries } from '@/lib/operations/deliveries/count-deliveries';
import { countFailures } from '@/lib/operations/failures/count-failures';
import { countRecovery } from '@/lib/operations/recoveries/count-recovery';
import { getRecovery } from '@/lib/operations/recoveries/get-recovery';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import { startRecovery } from '@/lib/operations/recoveries/start-recovery';
import { setSendingPaused } from '@/lib/operations/install/sending';
import { openInProcess } from '../support/in-process';
import { newLog } from '../support/log';
import { startScene } from './alerts/scene';

const scene = await startScene();
const { hookwell, call, run, after } = scene;
const { DATABASE_URL, SECRET_KEY } = hookwell.env;
afterAll(scene.stop);
await openInProcess({ DATABASE_URL, SECRET_KEY });
beforeEach(scene.clear);

const REPLAY = { kind: 'bulkReplay' } as const;

/** A subscriber whose `count` events have each had their first attempt. */
async function setUp(status, count, settings = {}) {
  const receiver = await scene.receiver(status);
  const log = await newLog(hookwell, receiver.url, settings);
  const publish = async (times) => {
    const events = [];
    while (events.length < times) events.push(await log.publish());
    return events;
  };
  const events = await publish(count);
  await run();
  const sent = () =>
    receiver.requests
      .splice(0)
      .map(({ headers }) => headers['webhook-id'])
      .sort();
  sent();
  const filter = { subscriber: log.app };
  return { ...log, receiver, events, publish, sent, filter, counts: () => countDeliveries(SYSTEM, filter) };
}

async function makeDue(events) {
  await hookwell.sql('update hookwell.queue set due_at = now() where event_id = any($1)', [events]);
  return run();
}

async function finished({ id }) {
  await expect.poll(() => run().then(() => getRecovery(SYSTEM, id))).toMatchObject({ done: true });
  return getRecovery(SYSTEM, id);
}

describe('a bulk action takes what was counted', () => {
  test('dismissing leaves older events that failed while the dialog was open', async () => {
    const log = await setUp(500, 7, { retrySchedule: '1h' });
    await makeDue(log.events.slice(3));
    const counted = await countDismissible(SYSTEM, log.filter);
    expect(counted.total).toBe(4);
    await makeDue(log.events);
    expect(await dismissDeliveries(SYSTEM, log.filter, {}, counted)).toEqual({ dismissed: 4 });
    const left = await hookwell.sql(
      `select event_id from hookwell.delivery where endpoint_id = $1 and status = 'failed' and dismissed_at is null order by 1`,
      [log.endpoint],
    );
    expect(left.map((row) => row.event_id)).toEqual(log.events.slice(0, 3));
  });

  test('a recovery takes those that were only retried since, and none that first failed since', async () => {
    const log = await setUp(500, 2, { retrySchedule: '1h,1h' });
    await log.publish(1);
    const { total, counted } = await countRecovery(SYSTEM, log.filter);
    expect(total).toBe(2);
    await log.publish(1);
    await makeDue(log.events);
    await makeDue([log.events[0]]);
    log.sent();
    log.receiver.respondWith(200);
    expect(await finished(await startRecovery(SYSTEM, log.filter, {}, counted))).toMatchObject({ delivered: 2 });
    expect(log.sent()).toEqual(log.events);
  });

  test('a replay leaves those that were delivered since', async () => {
    const log = await setUp(200, 2);
    await log.publish(1);
    const filter = { ...log.filter, statuses: ['delivered' as const] };
    const { counted } = await countRecovery(SYSTEM, filter, REPLAY);
    await run();
    log.sent();
    await finished(await startRecovery(SYSTEM, filter, REPLAY, counted));
    expect(log.sent()).toEqual(log.events);
  });

  test('it is refused if enabling an endpoint has added to them, or if the count is no count', async () => {
    const log = await setUp(500, 2);
    await log.patch({ disabled: true });
    const { counted } = await countRecovery(SYSTEM, log.filter);
    await log.patch({ disabled: false });
    await expect(startRecovery(SYSTEM, log.filter, {}, counted)).rejects.toThrow('More deliveries match');
    await expect(startRecovery(SYSTEM, log.filter, {}, { ...counted, at: 'soon' })).rejects.toMatchObject({
      details: { fields: [expect.anything()] },
    });
    expect((await listRecoveries(SYSTEM, log.filter)).data).toEqual([]);
  });
});

describe('what was once delivered stays delivered', () => {
  async function expectNoHarm(log) {
    expect(await log.counts()).toMatchObject({ total: log.events.length, delivered: log.events.length });
    expect([...(await after('20 minutes')), ...(await after('2 hours'))]).toEqual([]);
    expect(await hookwell.sql('select from hookwell.notice where endpoint_id = $1', [log.endpoint])).toEqual([]);
    const rows = await hookwell.sql(
      `select distinct status_code, cause, failing_since, disabled_reason
      from (select endpoint_id as id, status_code, cause from hookwell.delivery) d join hookwell.endpoint using (id) where id = $1`,
      [log.endpoint],
    );
    expect(rows).toEqual([{ status_code: 200, cause: null, failing_since: null, disabled_reason: null }]);
  }

  test.each([409, 410])('when a replay is refused with %i, which its result shows', async (statusCode) => {
    const log = await setUp(200, 20, { retrySchedule: '1h' });
    log.receiver.respondWith(statusCode);
    const replay = await finished(await startRecovery(SYSTEM, log.filter, REPLAY));
    expect(replay).toMatchObject({ total: 20, delivered: 0, failed: 20, answers: [{ statusCode, count: 20 }] });
    await makeDue(log.events);
    expect(log.sent()).toEqual(log.events);
    await expectNoHarm(log);
  });

  test('while a replay is retried, when it is replayed again, and when its retries run out', async () => {
    const log = await setUp(200, 2, { retrySchedule: '1h' });
    log.receiver.respondWith(503);
    for (const _ of [1, 2]) {
      expect(await finished(await startRecovery(SYSTEM, log.filter, REPLAY))).toMatchObject({ failed: 2 });
      expect(await log.counts()).toMatchObject({ delivered: 2 });
    }
    log.sent();
    await makeDue(log.events);
    expect(log.sent()).toEqual(log.events);
    await expectNoHarm(log);
  });

  test('when a resend by hand is refused', async () => {
    const log = await setUp(200, 1);
    log.receiver.respondWith(409);
    await call('POST', `/app/${log.app}/msg/${log.events[0]}/endpoint/${log.endpoint}/resend`);
    expect(log.sent()).toEqual(log.events);
    await expectNoHarm(log);
  });

  test('and a failed replay does not hold an ordered line', async () => {
    const log = await setUp(200, 2, { retrySchedule: '1h', ordered: true });
    log.receiver.respondWith(503);
    expect(await finished(await startRecovery(SYSTEM, log.filter, REPLAY))).toMatchObject({ failed: 2 });
    await expectNoHarm(log);
  });

  test.each([
    ['cancelled', (_log, id) => call('POST', `/recovery/${id}/cancel`)],
    ['skipped by disabling', (log) => log.patch({ disabled: true }).then(() => log.patch({ disabled: false }))],
    [
      'skipped after the first release marked it as pending',
      async (log) => {
        await hookwell.sql(`update hookwell.delivery set status = 'pending' where endpoint_id = $1`, [log.endpoint]);
        await log.patch({ disabled: true });
        await log.patch({ disabled: false });
      },
    ],
  ])('when a replay is %s', async (_name, stop) => {
    const log = await setUp(200, 2);
    await log.patch({ paused: true });
    const replay = await startRecovery(SYSTEM, log.filter, REPLAY);
    await run();
    expect(await countRecovery(SYSTEM, log.filter, REPLAY)).toMatchObject({ total: 0, underWay: 2 });
    await stop(log, replay.id);
    expect(await finished(replay)).toMatchObject({ notSent: 2 });
    await expectNoHarm(log);
  });

  test('until retention, which a paused replay does not hold off', async () => {
    const log = await setUp(200, 0, { paused: true });
    await log.storeFailures(1, Date.now() - 40 * 86_400_000);
    await hookwell.sql(`update hookwell.delivery set status = 'delivered' where endpoint_id = $1`, [log.endpoint]);
    const replay = await startRecovery(SYSTEM, log.filter, REPLAY);
    await run();
    await hookwell.sql(`update hookwell.queue set queued_at = now() - interval '4 days';
      update hookwell.install set swept_to = ''`);
    expect(await finished(replay)).toMatchObject({ skips: [{ reason: 'overdue', count: 1 }] });
    expect(await log.counts()).toMatchObject({ total: 0 });
  });
});

describe('a recovery says', () => {
  test('which pause it waits for', async () => {
    const log = await setUp(500, 3);
    await log.patch({ paused: true });
    expect(await countRecovery(SYSTEM, log.filter)).toMatchObject({ pauses: ['endpoint'] });
    const { id } = await startRecovery(SYSTEM, log.filter);
    await run();
    const holds = async () => (await getRecovery(SYSTEM, id)).holds;
    expect(await holds()).toEqual([{ hold: 'endpoint', count: 3 }]);
    await call('PATCH', `/app/${log.app}`, { paused: true });
    expect(await holds()).toEqual([{ hold: 'subscriber', count: 3 }]);
    await setSendingPaused(SYSTEM, { paused: true });
    expect(await holds().finally(() => setSendingPaused(SYSTEM, { paused: false }))).toEqual([
      { hold: 'install', count: 3 },
    ]);
  });

  test('that it waits in an ordered line', async () => {
    const log = await setUp(500, 3, { ordered: true });
    await log.patch({ retrySchedule: '1h' });
    const { id } = await startRecovery(SYSTEM, log.filter);
    await run();
    expect(await getRecovery(SYSTEM, id)).toMatchObject({ failed: 1, holds: [{ hold: 'line', count: 2 }] });
  });

  test.each(['before', 'after'])('that a disable cut it short, %s it had queued its deliveries', async (when) => {
    const log = await setUp(500, 3);
    await log.patch({ paused: true });
    const recovery = await startRecovery(SYSTEM, log.filter);
    if (when === 'after') await run();
    await log.patch({ disabled: true });
    expect(await finished(recovery)).toMatchObject({ total: 3, notSent: 3, skips: [{ reason: 'disabled', count: 3 }] });
    expect((await call('GET', `/background-task/${recovery.id}`)).data).toMatchObject({ notSent: 3 });
  });

  test('of an endpoint only what is that endpoint’s', async () => {
    const log = await setUp(500, 2);
    const second = await log.addEndpoint({ url: (await scene.receiver(404)).url });
    await log.publish(1);
    await run();
    const idle = await log.addEndpoint({ url: log.receiver.url });
    log.receiver.respondWith(200);
    await finished(await startRecovery(SYSTEM, log.filter));
    const shown = async (endpoint) => (await listRecoveries(SYSTEM, { ...log.filter, endpoint })).data;
    expect(await shown(log.endpoint)).toMatchObject([{ isShare: true, total: 3, delivered: 3, failed: 0 }]);
    expect(await shown(second)).toMatchObject([{ total: 1, delivered: 0, failed: 1, answers: [{ statusCode: 404 }] }]);
    expect(await shown(idle)).toEqual([]);
    await startRecovery(SYSTEM, { endpoint: idle });
    expect(await shown(idle)).toMatchObject([{ isShare: false }]);
    expect(await shown(second)).toHaveLength(1);
  });

  test('why there is nothing to send', async () => {
    const why = async ({ filter }, more = {}, actor = SYSTEM) =>
      (await countRecovery(actor, { ...filter, unresolved: true, ...more })).whyNothing;
    expect(await why(await setUp(200, 1))).toEqual(['allDelivered']);

    const log = await setUp(500, 1);
    expect(await why(log)).toEqual([]);
    expect(await why(log, { since: new Date().toISOString() })).toEqual(['otherTimes']);
    expect(await why(log, { eventTypes: ['other'] })).toEqual(['noMatch']);
    await dismissDeliveries(SYSTEM, log.filter);
    expect(await why(log)).toEqual(['dismissed']);
    await hookwell.svix.message.expungeContent(log.app, log.events[0]);
    expect(await why(log)).toEqual(['expunged']);
    await call('DELETE', `/app/${log.app}/endpoint/${log.endpoint}`);
    expect(await why(log)).toEqual(['deleted']);

    const later = await setUp(200, 0);
    await call('POST', `/app/${later.app}/msg`, {
      eventType: 'a.b',
      payload: {},
      deliverAt: new Date(Date.now() + 3_600_000),
    });
    expect(await why(later)).toEqual(['scheduled']);
    const link = {
      kind: 'portal',
      id: 'tok_1',
      label: 'A link',
      subscriberId: later.app,
      capabilities: ['CreateAttempts'],
    };
    expect(await why(later, {}, link as never)).toEqual(['noMatch']);
  });
});

describe('a deleted endpoint’s deliveries are not unresolved', () => {
  test('at once, whether they had failed or were waiting', async () => {
    const log = await setUp(500, 2);
    await log.publish(1);
    await call('DELETE', `/app/${log.app}/endpoint/${log.endpoint}`);
    expect(await countFailures(SYSTEM, log.filter)).toMatchObject({ count: 0 });
    expect(await log.counts()).toMatchObject({ failed: 2, skipped: 1 });
  });

  test('however many there are, also if an earlier release deleted it', async () => {
    const [log, neighbour] = [await setUp(500, 0), await setUp(500, 1)];
    await log.storeFailures(4100);
    await hookwell.sql('update hookwell.endpoint set deleted_at = now() where id = $1', [log.endpoint]);
    await expect.poll(() => run().then(() => countFailures(SYSTEM, log.filter))).toMatchObject({ count: 0 });
    expect(await countFailures(SYSTEM, neighbour.filter)).toMatchObject({ count: 1 });
  });
});
