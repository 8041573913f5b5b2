import pg from 'pg';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { EPOCH, newLog } from '../support/log';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none' } });
afterAll(() => hookwell.stop());
const { api, svix } = hookwell;

async function setUp(respond, settings?, server = hookwell) {
  const receiver = await startReceiver(respond);
  onTestFinished(receiver.stop);
  const received = () => receiver.requests.map(({ headers }) => headers['webhook-id']);
  return { receiver, received, log: await newLog(server, receiver.url, settings) };
}

const progress = async (id, server = hookwell) => (await server.api('GET', `/background-task/${id}`)).body;

async function ended(id, server = hookwell) {
  await until('the recovery to end', async () => (await progress(id, server)).status === 'finished');
  return (await progress(id, server)).data;
}

const count = async (filter, options = {}) => (await api('POST', '/recovery/count', { filter, ...options })).body;

/** Leaves one delivery of each kind, oldest first: delivered, failed, skipped, and waiting for a retry. */
async function oneOfEach() {
  const { receiver, received, log } = await setUp((_request, _response, count) => (count === 1 ? 200 : 500));
  const events = [await log.publish()];
  await log.reach('success');
  events.push(await log.publish());
  await log.reach('success', 'fail');
  await log.patch({ disabled: true });
  events.push(await log.publish());
  await log.reach('success', 'fail', 'canceled');
  await log.patch({ disabled: false, retrySchedule: '1h' });
  events.push(await log.publish());
  await until('its attempt', async () => (await svix.messageAttempt.listByMsg(log.app, events[3])).data.length);
  receiver.requests.length = 0;
  receiver.respondWith(200);
  return { receiver, received, log, events };
}

test('recover takes failed, skipped and waiting deliveries, as many as were counted', async () => {
  const { log, events, received } = await oneOfEach();
  expect(await count({ subscriber: log.app })).toMatchObject({ total: 3 });
  const { id } = await svix.endpoint.recover(log.app, log.endpoint, { since: EPOCH });
  expect(await ended(id)).toMatchObject({ total: 3, delivered: 3, failed: 0, remaining: 0 });
  expect(received().sort()).toEqual(events.slice(1));
});

test('bulkReplay takes what its filter names, and counts what fails again', async () => {
  const { log, events, receiver, received } = await oneOfEach();
  receiver.respondWith(500);
  const { id } = await svix.endpoint.bulkReplay(log.app, log.endpoint, { since: EPOCH, status: 0 });
  expect(await ended(id)).toMatchObject({ total: 1, delivered: 0, failed: 1 });
  expect(received()).toEqual([events[0]]);
});

test('cancelling returns the unsent deliveries to their former state', async () => {
  const { log, received } = await oneOfEach();
  await log.patch({ paused: true });
  const before = await log.deliveries();
  const { id } = await svix.endpoint.bulkReplay(log.app, log.endpoint, { since: EPOCH });
  await log.reach('success', 'pending', 'pending', 'pending');
  expect(await count({ subscriber: log.app })).toMatchObject({ total: 0 });
  await api('POST', `/recovery/${id}/cancel`);
  expect(await ended(id)).toMatchObject({ cancelled: true, delivered: 0, remaining: 0 });
  expect(await log.deliveries()).toEqual(before);
  expect(received()).toEqual([]);
});

test('never-sent events are taken only when asked for, and in order with the failures', async () => {
  const { log, receiver, received } = await setUp(500, { ordered: true, eventTypes: ['invoice.paid'] });
  const missing = await log.publish({ eventType: 'invoice.void' }, '{"total":50}');
  const failed = await log.publish();
  const later = await log.publish({ eventType: 'invoice.void' }, '{"total":60}');
  await log.publish({ eventType: 'invoice.void' }, '{"total":1}');
  await log.publish({ eventType: 'user.created' }, '{"total":70}');
  await log.reach('fail');
  await log.patch({ eventTypes: ['invoice.*'], payloadFilter: { total: { $gt: 9 } } });
  receiver.respondWith(200);
  const filter = { subscriber: log.app };
  expect(await count(filter)).toMatchObject({ total: 1 });
  expect(await count(filter, { kind: 'replayMissing' })).toMatchObject({ total: 2 });
  const { body } = await api('POST', '/recovery', { filter, includeMissing: true });
  expect(await ended(body.id)).toMatchObject({ total: 3, delivered: 3 });
  expect(received().slice(1)).toEqual([missing, failed, later]);
});

test('replayMissing goes through every page of events', async () => {
  const { log, receiver, received } = await setUp(200);
  const events = await log.storeFailures(120);
  const added = await log.addEndpoint({ url: receiver.url, payloadFilter: { muted: { $exists: false } } });
  const { id } = await svix.endpoint.replayMissing(log.app, added, { since: EPOCH });
  expect(await ended(id)).toMatchObject({ total: 120, delivered: 120 });
  expect(received().sort()).toEqual(events);
});

test('what cannot or must not be sent now is neither counted nor queued', async () => {
  const { log, received } = await setUp(200);
  const [expunged, kept] = await log.storeFailures(2);
  await svix.message.expungeContent(log.app, expunged);
  await log.patch({ disabled: true });
  expect(await count({ subscriber: log.app })).toMatchObject({ total: 0, disabled: 1 });
  await expect(svix.endpoint.recover(log.app, log.endpoint, { since: EPOCH })).rejects.toMatchObject({ code: 409 });
  await log.patch({ disabled: false });
  await log.publish({ deliverAt: new Date(Date.now() + 3_600_000) });
  expect(await count({ subscriber: log.app }, { includeMissing: true })).toMatchObject({ total: 1 });
  const { id } = await svix.endpoint.recover(log.app, log.endpoint, { since: EPOCH });
  expect(await ended(id)).toMatchObject({ total: 1, delivered: 1 });
  expect(received()).toEqual([kept]);
});

test('a portal token sees and cancels only its own recoveries', async () => {
  const [own, other] = [(await setUp(200)).log, (await setUp(200)).log];
  const { token } = await svix.authentication.appPortalAccess(own.app, {});
  const asPortal = (method, route, body?) => api(method, route, body, { authorization: `Bearer ${token}` });
  const theirs = await svix.endpoint.recover(other.app, other.endpoint, { since: EPOCH });
  const spanning = (await api('POST', '/recovery', { filter: { eventTypes: ['none'] } })).body;
  const mine = (await asPortal('POST', '/recovery', { filter: {} })).body;
  expect(mine.data.appId).toBe(own.app);
  expect((await asPortal('GET', '/background-task')).body.data).toMatchObject([{ id: mine.id }]);
  for (const { id } of [theirs, spanning]) expect((await asPortal('POST', `/recovery/${id}/cancel`)).status).toBe(404);
});

test('a recovery leaves out events published after it began, and runs on the cron route alone', async () => {
  const server = await startHookwell({ env: { RETRY_SCHEDULE: 'none', WORKER: 'off' } });
  onTestFinished(server.stop);
  const { log, received } = await setUp(200, {}, server);
  const events = await log.storeFailures(2);
  const until = new Date(Date.now() + 3_600_000);
  const { id } = await server.svix.endpoint.recover(log.app, log.endpoint, { since: EPOCH, until });
  await log.storeFailures(1, Date.now() + 2);
  await expect.poll(() => server.cron().then(() => progress(id, server))).toMatchObject({ status: 'finished' });
  expect(received().sort()).toEqual(events);
});

test('a recovery survives kill -9 in the middle of a page, and two workers finish it once', async () => {
  const server = await startHookwell({ env: { RETRY_SCHEDULE: 'none', WORKER: 'off' } });
  onTestFinished(server.stop);
  const { log, received } = await setUp(200, { paused: true }, server);
  const events = await log.storeFailures(2200);
  const { id } = await server.svix.endpoint.recover(log.app, log.endpoint, { since: EPOCH });

  // A lock on one of its events stops the second page halfway.
  const blocker = new pg.Client(server.env.DATABASE_URL);
  await blocker.connect();
  await blocker.query('begin');
  await blocker.query('select from hookwell.event where id = $1 for update', [events[1500]]);
  await server.restart({ WORKER: 'on' });
  const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await until('the second page to wait', async () => (await server.sql(blocked)).length);
  await server.kill('SIGKILL');
  await blocker.end();
  expect(await server.sql('select status, queued from hookwell.recovery')).toEqual([
    { status: 'queueing', queued: 1000 },
  ]);

  await Promise.all([server.restart(), server.another()]);
  await log.patch({ paused: false });
  expect(await ended(id, server)).toMatchObject({ total: 2200, delivered: 2200, remaining: 0 });
  expect(received().sort()).toEqual(events);
});
