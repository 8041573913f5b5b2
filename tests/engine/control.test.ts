import { afterAll, expect, test } from 'vitest';
import { timeOfId } from '@/lib/ids';
import { startHookwell } from '../support/hookwell';
import { range, scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: '50ms,50ms' } });
const other = await hookwell.another();
afterAll(() => hookwell.stop());

const either = (n) => (n % 2 ? hookwell : other);

const mostInFiveSeconds = (times) =>
  Math.max(...times.map((from) => times.filter((at) => at >= from && at < from + 5000).length));

test('wildcards, channels and a payload filter choose the events, in either process', async () => {
  const payloadFilter = {
    $or: [{ amount: { $gte: 100 } }, { 'customer.tier': { $in: ['gold'] } }],
    test: { $exists: false },
  };
  const { publish, arrived, settled } = await scene(hookwell, 200, {
    eventTypes: ['invoice.*'],
    channels: ['eu'],
    payloadFilter,
  });
  const events = [
    ['invoice.paid', 'eu', { amount: 100 }],
    ['invoice.line.added', 'eu', { customer: { tier: 'gold' } }],
    ['invoice.paid', 'eu', { amount: 99 }],
    ['invoice.paid', 'eu', { amount: 100, test: false }],
    ['invoices', 'eu', { amount: 100 }],
    ['invoice.paid', 'us', { amount: 100 }],
  ];
  const counts = [];
  for (const [n, [eventType, channel, payload]] of events.entries()) {
    counts.push((await publish({ n, ...payload }, { eventType, channels: [channel] }, either(n))).endpointCount);
  }
  expect(counts).toEqual([1, 1, 0, 0, 0, 0]);
  await settled('delivered', 2);
  expect(arrived().sort()).toEqual([0, 1]);
});

test.each([{ $where: 'true' }, { a: { $regex: '.' } }, { a: { $in: 1 } }, { $or: [] }])(
  'the filter %j is refused',
  async (payloadFilter) => {
    const { path } = await scene(hookwell);
    const { status, text } = await other.api('PATCH', path, { payloadFilter });
    expect([status, text]).toEqual([422, expect.stringContaining('payloadFilter')]);
  },
);

test('throttles hold across processes, endpoints and recoveries, and waiting spends no attempts', async () => {
  const single = await scene(hookwell, 200, { throttleRate: 10, disabled: true });
  const shared = await scene(hookwell, 200, {}, { throttleRate: 20 });
  const sibling = await shared.addEndpoint();
  await single.publishMany(30);
  await single.patch({ disabled: false });
  await single.call('POST', `${single.path}/recover`, { since: new Date(Date.now() - 3_600_000) });
  await Promise.all([single.publishMany(35, 30, other), shared.publishMany(35), shared.publishMany(30, 35, other)]);

  const delivered = await Promise.all([single, shared, sibling].map(({ settled }) => settled('delivered', 65)));
  expect(delivered.flat().every((row) => row.attempt_count === 1)).toBe(true);
  // An attempt's id holds the time of sending, which a busy test process cannot blur as it can the time of arrival.
  const times = async (app) =>
    (await hookwell.sql('select id from hookwell.attempt where subscriber_id = $1', [app])).map(({ id }) =>
      Number(timeOfId(id)),
    );
  expect(mostInFiveSeconds(await times(single.app))).toBeLessThanOrEqual(51);
  expect(mostInFiveSeconds(await times(shared.app))).toBeLessThanOrEqual(101);
});

test('an ordered endpoint gets one event at a time, in order, across processes, batches and retries', async () => {
  let [open, overlaps] = [0, 0];
  const seen = new Set();
  const { publish, publishMany, settled, arrived } = await scene(
    hookwell,
    async ({ body }) => {
      if (open++) overlaps++;
      await new Promise((resolve) => setImmediate(resolve));
      open--;
      const { n } = JSON.parse(body);
      return n % 10 === 3 && !seen.has(n) && seen.add(n) ? 500 : 200;
    },
    { ordered: true },
  );
  for (const n of range(20)) await publish({ n }, {}, either(n));
  await publishMany(40, 20, other);
  await settled('delivered', 60);
  expect(arrived()).toEqual(range(60).flatMap((n) => (n % 10 === 3 ? [n, n] : n)));
  expect(overlaps).toBe(0);
});

test('endpoints that are claimed together each keep their own order, and a held line stops no other', async () => {
  const { publishMany, addEndpoint, call, app, ...held } = await scene(
    hookwell,
    500,
    { ordered: true, retrySchedule: '1h' },
    { paused: true },
  );
  const ordered = await Promise.all(
    [{}, {}, {}, { throttleRate: 200 }].map((fields) => addEndpoint(200, { ordered: true, ...fields })),
  );
  const throttled = await addEndpoint(200, { throttleRate: 200 });
  await publishMany(20);
  await call('PATCH', `/app/${app}`, { paused: false });
  await publishMany(20, 20, other);
  for (const { settled, arrived } of ordered) {
    await settled('delivered', 40);
    expect(arrived()).toEqual(range(40));
  }
  await throttled.settled('delivered', 40);
  expect(throttled.arrived().sort((a, b) => a - b)).toEqual(range(40));
  expect(held.arrived()).toEqual([0]);
});

test('a failing delivery holds the line until it is exhausted, and a recovery joins the back', async () => {
  const { id, path, call, patch, publish, receiver, settled, arrived } = await scene(
    hookwell,
    ({ body }) => (JSON.parse(body).n === 0 ? 500 : 200),
    { ordered: true },
  );
  await publish({ n: 0 });
  await publish({ n: 1 }, {}, other);
  await settled('delivered');
  expect(arrived()).toEqual([0, 0, 0, 1]);

  receiver.respondWith(200);
  await patch({ paused: true });
  await publish({ n: 2 });
  await publish({ n: 9 }, { deliverAt: new Date(Date.now() + 3_600_000) });
  await call('POST', `${path}/recover`, { since: new Date(Date.now() - 3_600_000) });
  await until(
    'the recovery',
    async () => (await hookwell.sql('select from hookwell.queue where endpoint_id = $1', [id])).length === 3,
  );
  await patch({ paused: false }, other);
  await settled('delivered', 3);
  expect(arrived().slice(4)).toEqual([2, 0]);
});

test('order holds when the process that was sending is killed', async () => {
  const sending = await startHookwell();
  try {
    const { publishMany, receiver, settled, arrived } = await scene(
      sending,
      (_q, _r, count) => (count === 3 ? 'hang' : 200),
      { ordered: true },
    );
    await publishMany(6);
    await receiver.waitFor(3);
    await sending.another();
    await sending.kill('SIGKILL');
    await sending.sql('update hookwell.queue set leased_until = now() where lease is not null');
    await settled('delivered', 6);
    expect(arrived()).toEqual([0, 1, 2, 2, 3, 4, 5]);
  } finally {
    await sending.stop();
  }
});

test("an endpoint's own schedule and timeout replace the settings", async () => {
  const { publish, settled } = await scene(other, 'hang', { retrySchedule: '10ms', timeoutSeconds: 1 });
  const { id } = await publish({}, {}, hookwell);
  expect(await settled('failed')).toMatchObject([{ attempt_count: 2, cause: 'timeout' }]);
  const attempts = await hookwell.sql('select duration_ms from hookwell.attempt where event_id = $1', [id]);
  expect(attempts.every(({ duration_ms }) => duration_ms >= 990 && duration_ms < 15_000)).toBe(true);
});

test.each(['endpoint', 'subscriber', 'install'])(
  'pausing the %s holds deliveries, and a cancelled one is never sent',
  async (level) => {
    const { app, path, call, publish, settled, arrived } = await scene(hookwell);
    const [method, target] = {
      endpoint: ['PATCH', path],
      subscriber: ['PATCH', `/app/${app}`],
      install: ['PUT', '/sending'],
    }[level];
    await publish({ n: 0 });
    await settled('delivered');
    await call(method, target, { paused: true }, other);
    await publish({ n: 1 });
    const wrong = await publish({ n: 2 }, {}, other);
    if (level === 'install') await Promise.all([hookwell.cron(), other.cron()]);
    else await workerHasRun(hookwell);
    expect((await settled('pending', 2)).map((row) => row.attempt_count)).toEqual([0, 0]);

    await call('POST', `/app/${app}/msg/${wrong.id}/cancel`);
    await call(method, target, { paused: false });
    await settled('delivered', 2);
    expect(await settled('skipped')).toMatchObject([
      { skip_reason: 'cancelled', dismiss_note: 'The event was cancelled.' },
    ]);
    expect(arrived()).toEqual([0, 1]);
  },
);
