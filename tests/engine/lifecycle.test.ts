import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { hookwellForTest, range, scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: '1h', REQUEST_TIMEOUT: '2m' } });
afterAll(() => hookwell.stop());

const reasons = (rows) => [...new Set(rows.map((row) => row.skip_reason))];

test('disable, publish five, enable: five are skipped, and a recovery sends them', async () => {
  const { path, call, patch, publishMany, settled, receiver } = await scene(hookwell);
  await patch({ disabled: true });
  await publishMany(5);
  await patch({ disabled: false });
  expect(reasons(await settled('skipped', 5))).toEqual(['disabled']);
  expect(receiver.requests).toHaveLength(0);
  await call('POST', `${path}/recover`, { since: new Date(Date.now() - 3_600_000) });
  await settled('delivered', 5);
});

test('deleting an endpoint with 2,500 pending, while publishing, sends nothing new and fails nothing', async () => {
  const { path, call, publish, publishMany, deliveries, receiver } = await scene(hookwell, 200, { paused: true });
  await publishMany(2500);
  const [, ...published] = await Promise.all([call('DELETE', path), ...range(50).map(() => publish())]);
  const expected = 2500 + published.filter(({ endpointCount }) => endpointCount).length;
  await until('all are skipped', async () => (await deliveries()).every(({ status }) => status === 'skipped'));
  const rows = await deliveries();
  expect([rows.length, reasons(rows), receiver.requests.length]).toEqual([expected, ['deleted'], 0]);
});

test('a request that fails after its endpoint is disabled is skipped long before its retry', async () => {
  let answer;
  const { publish, patch, settled, receiver } = await scene(hookwell, () => new Promise((given) => (answer = given)));
  await publish();
  await receiver.waitFor(1);
  await patch({ disabled: true });
  answer(500);
  expect(await settled('skipped')).toMatchObject([{ skip_reason: 'disabled', attempt_count: 1 }]);
});

test('a 410 disables the endpoint, unless its URL has changed since', async () => {
  const gone = await scene(hookwell, 410);
  await gone.publish();
  expect(reasons(await gone.settled('skipped'))).toEqual(['disabled']);
  expect((await gone.row()).disabled_reason).toBe('gone');
  expect(await hookwell.sql('select kind from hookwell.notice where endpoint_id = $1', [gone.id])).toEqual([
    { kind: 'disabled' },
  ]);

  let answer;
  const moved = await scene(hookwell, () => new Promise((resolve) => (answer = resolve)));
  await moved.publish();
  await moved.receiver.waitFor(1);
  await moved.patch({ url: `${moved.receiver.url}new` });
  answer(410);
  await until('the failure', async () => (await moved.row()).failing_since);
  await workerHasRun(hookwell);
  expect((await moved.row()).disabled_reason).toBeNull();
});

test('one failure after a quiet week leaves an endpoint on; five days of failure disable it', async () => {
  const { id, publish, row, settled, patch } = await scene(hookwell, 500);
  await hookwell.sql(`update hookwell.endpoint set created_at = now() - interval '7 days' where id = $1`, [id]);
  await publish();
  expect((await until('the failure', async () => (await row()).failing_since && row())).disabled_reason).toBeNull();

  await hookwell.sql(`update hookwell.endpoint set failing_since = now() - interval '121 hours' where id = $1`, [id]);
  await publish();
  await settled('skipped', 2);
  expect((await row()).disabled_reason).toBe('failing');
  await patch({ disabled: false });
  expect(await row()).toMatchObject({ disabled_reason: null, failing_since: null });
});

test('a failed test event is logged once, and is not held against the endpoint', async () => {
  const { id, path, call, row, settled } = await scene(hookwell, 410);
  await call('POST', '/event-type', { name: 'ping', description: 'A test' });
  await call('POST', `${path}/send-example`, { eventType: 'ping' });
  expect((await settled('failed'))[0]).toMatchObject({ test: true, attempt_count: 1 });
  expect(await row()).toMatchObject({ disabled_reason: null, failing_since: null });
  for (const table of ['queue', 'notice', 'failure_count']) {
    expect(await hookwell.sql(`select from hookwell.${table} where endpoint_id = $1`, [id])).toEqual([]);
  }
});

test('a binary response is logged once, and an echoed credential is masked', async () => {
  const { id, publish, settled, receiver } = await scene(
    hookwell,
    ({ headers }) => ({ body: Buffer.concat([Buffer.from([0, 0xff, 0xc3]), Buffer.from(headers['x-key'])]) }),
    { headers: { 'X-Key': 'planted-value' } },
  );
  await publish();
  await settled('delivered');
  const attempts = await hookwell.sql('select * from hookwell.attempt where endpoint_id = $1', [id]);
  expect(attempts.map(({ response }) => response)).toEqual(['\uFFFD\uFFFD\uFFFD********']);
  expect(attempts[0].request_headers).toContain('x-key: ********');
  expect(receiver.requests).toHaveLength(1);
});

test('a lease is renewed while the receiver is slow, so a worker that starts midway sends nothing', async () => {
  let answer;
  const { id, publish, receiver, settled } = await scene(hookwell, () => new Promise((resolve) => (answer = resolve)));
  await publish();
  await receiver.waitFor(1);
  const leaseEnd = async () =>
    (await hookwell.sql('select leased_until from hookwell.queue where endpoint_id = $1', [id]))[0].leased_until;
  const first = await leaseEnd();
  const other = await hookwell.another();
  await until('the first lease has passed', () => Date.now() > Number(first) + 1500);
  expect(Number(await leaseEnd())).toBeGreaterThan(Date.now());
  answer(200);
  await settled('delivered');
  expect(receiver.requests).toHaveLength(1);
  await other.stop();
});

test('a worker that has lost its lease logs its attempt, but cannot undo the newer result', async () => {
  let answer;
  const late = new Promise((resolve) => (answer = resolve));
  const { id, publish, receiver, settled, deliveries } = await scene(hookwell, (_q, _r, count) =>
    count === 1 ? late : 200,
  );
  await publish();
  await receiver.waitFor(1);
  await hookwell.sql('update hookwell.queue set lease = null, leased_until = null where endpoint_id = $1', [id]);
  await settled('delivered');
  answer(500);
  await until('both attempts', async () => (await deliveries())[0].attempt_count === 2);
  expect(await deliveries()).toMatchObject([{ status: 'delivered', cause: null, status_code: 200 }]);
  expect(await hookwell.sql('select from hookwell.queue where endpoint_id = $1', [id])).toEqual([]);
});

test('50,000 due to a hanging endpoint do not hold up another subscriber', async () => {
  const busy = await hookwellForTest({ env: { REQUEST_TIMEOUT: '2m' } });
  const [hanging, healthy] = [await scene(busy, 'hang'), await scene(busy)];
  await hanging.publishMany(50_000);
  await healthy.publish();
  await healthy.settled('delivered');
  expect(hanging.receiver.requests.length).toBeLessThanOrEqual(16);
});

test('by default every kind of send is refused for a private address', async () => {
  const guarded = await hookwellForTest();
  const { path, call, publish, resend, receiver } = await scene(guarded);
  const operational = await call('POST', '/operational-webhook/endpoint', { url: receiver.url });
  await call('POST', '/event-type', { name: 'ping', description: 'A test' });
  await guarded.restart({ ALLOWED_SUBNETS: undefined, RETRY_SCHEDULE: 'none', ALLOW_HTTP: 'true' });

  await resend((await publish()).id);
  await call('POST', `${path}/send-example`, { eventType: 'ping' });
  const attempts = await until('an operational webhook', async () => {
    const rows = await guarded.sql('select endpoint_id, cause from hookwell.attempt');
    return rows.length >= 4 && rows.some((row) => row.endpoint_id === operational.id) && rows;
  });
  expect(new Set(attempts.map(({ cause }) => cause))).toEqual(new Set(['blocked']));
  expect(receiver.connections()).toBe(0);
});
