import { describe, expect, test } from 'vitest';
import { until } from '../support/until';
import { unique, useHookwell } from './fixtures';
import { expectStatus, idsOf, SDKS, useClients } from './sdks';

const hookwell = useHookwell({ env: { RETRY_SCHEDULE: '1h' } });

const since = new Date(Date.now() - 60_000);
const sentIds = (requests) => requests.map(({ headers }) => headers['webhook-id']);

describe.each(SDKS)('svix $version', ({ sdk, types }) => {
  const { setUp } = useClients(hookwell, sdk);

  /** One event that was delivered, and then one that was refused and waits for its retry. */
  async function setUpLog() {
    const context = await setUp(({ body }) => (body.includes('bad') ? { status: 400, body: 'No' } : 200));
    const { svix, app, publish } = context;
    const attempts = (count) =>
      until('the attempts', async () => (await idsOf(svix.messageAttempt.listByEndpoint(app, 'main')))[count - 1]);
    const good = await publish({ tags: ['vip'], channels: ['eu'] });
    await attempts(1);
    const bad = await publish({ eventType: 'order.failed', eventId: 'bad-1', payload: { bad: true } });
    await attempts(2);
    return { ...context, good, bad };
  }

  test('message', async () => {
    const { svix, app, good, bad, publish } = await setUpLog();
    const list = (options) => idsOf(svix.message.list(app, options));
    expect(await list()).toEqual([bad.id, good.id]);
    expect(await list({ tag: 'vip' })).toEqual([good.id]);
    expect(await list({ channel: 'eu' })).toEqual([good.id]);
    expect(await list({ eventTypes: ['order.failed', 'other'] })).toEqual([bad.id]);
    expect(await list({ after: good.timestamp })).toEqual([bad.id]);
    expect(await list({ before: bad.timestamp })).toEqual([good.id]);
    expect((await svix.message.list(app, { withContent: true })).data[0].payload).toEqual({ bad: true });
    expect((await svix.message.get(app, 'bad-1', { withContent: false })).payload).toEqual({});
    expect(await svix.message.get(app, good.id, { withContent: true })).toEqual({ ...good, payload: { n: 1 } });
    await expectStatus(publish({ eventId: 'bad-1' }), 409);
    await expectStatus(publish({ payloadRetentionPeriod: 5 }), 422);

    await svix.message.expungeContent(app, 'bad-1');
    expect((await svix.message.get(app, bad.id, { withContent: true })).payload).toEqual({ expired: true });
    const status = async (options) => (await svix.messageAttempt.listAttemptedMessages(app, 'main', options)).data[0];
    expect(await status()).toMatchObject({ status: 4, statusText: 'canceled' });
    expect(await status({ expandedStatuses: false })).toMatchObject({ status: 2 });
  });

  test('message.create with a raw body, a later time and a new subscriber', async () => {
    const { svix, receiver, app, publish } = await setUp();
    const deliverAt = new Date(Date.now() + 3600_000);
    const later = await publish({ deliverAt });
    const raw = await svix.message.create(app, sdk.messageInRaw('order.placed', '<order n="1"/>', 'application/xml'));
    const [request] = await receiver.waitFor(1);
    expect([`${request.body}`, request.headers['content-type']]).toEqual(['<order n="1"/>', 'application/xml']);
    expect((await svix.message.get(app, raw.id, { withContent: true })).payload).toEqual({ raw: '<order n="1"/>' });
    const { data } = await svix.messageAttempt.listAttemptedDestinations(app, later.id);
    expect(data).toMatchObject([{ status: 1, nextAttempt: deliverAt }]);

    const uid = unique('new');
    await svix.message.create(uid, { eventType: 'order.placed', payload: {}, application: { name: 'New', uid } });
    expect((await svix.application.get(uid)).name).toBe('New');
  });

  test('message.create checks the payload against its schema, and repeats safely', async () => {
    const { svix, app, publish } = await setUp();
    const eventType = unique('checked');
    await hookwell.api('POST', '/event-type', {
      name: eventType,
      validatePayloads: true,
      schemas: { 1: { required: ['total'] } },
    });
    await expect(publish({ eventType })).rejects.toMatchObject({
      code: 422,
      body: { detail: [{ loc: ['body', 'payload', 'total'] }] },
    });
    const send = (total) => svix.message.create(app, { eventType, payload: { total } }, { idempotencyKey: 'once' });
    const first = await send(1);
    expect(await send(1)).toEqual(first);
    await expectStatus(send(2), 409);
    expect(await idsOf(svix.message.list(app))).toEqual([first.id]);
  });

  test('messageAttempt', async () => {
    const { svix, receiver, app, endpoint, good, bad } = await setUpLog();
    const calls = svix.messageAttempt;
    const events = async (options) => (await calls.listByEndpoint(app, 'main', options)).data.map(({ msgId }) => msgId);
    expect(await events()).toEqual([bad.id, good.id]);
    for (const options of [
      { status: 0 },
      { statusCodeClass: 200 },
      { tag: 'vip' },
      { channel: 'eu' },
      { before: bad.timestamp },
    ]) {
      expect(await events(options), JSON.stringify(options)).toEqual([good.id]);
    }
    expect(await events({ status: 2, eventTypes: ['order.failed'] })).toEqual([bad.id]);
    const { data: withEvents } = await calls.listByEndpoint(app, 'main', { withMsg: true, withContent: true });
    expect(withEvents[0].msg.payload).toEqual({ bad: true });

    const [attempt] = (await calls.listByMsg(app, 'bad-1', { endpointId: 'main', withContent: true })).data;
    expect(attempt).toMatchObject({ endpointId: endpoint.id, url: receiver.url, triggerType: 0, response: 'No' });
    expect(attempt).toMatchObject({ status: 2, statusText: 'fail', responseStatusCode: 400 });
    expect(await calls.get(app, bad.id, attempt.id)).toEqual(attempt);
    await calls.expungeContent(app, bad.id, attempt.id);
    expect((await calls.get(app, bad.id, attempt.id)).response).toBe('EXPUNGED');

    expect(await idsOf(calls.listAttemptedMessages(app, 'main', { status: 1 }))).toEqual([bad.id]);
    expect(await svix.endpoint.getStats(app, 'main')).toEqual({
      success: 1,
      pending: 1,
      sending: 0,
      fail: 0,
      canceled: 0,
    });
    expect(await svix.endpoint.getStats(app, 'main', { since: bad.timestamp })).toMatchObject({
      success: 0,
      pending: 1,
    });

    receiver.respondWith(200);
    await calls.resend(app, bad.id, 'main');
    expect((await calls.listByMsg(app, bad.id)).data[0]).toMatchObject({ status: 0, triggerType: 1 });
    const { data: destinations } = await calls.listAttemptedDestinations(app, bad.id);
    expect(destinations).toMatchObject([{ id: endpoint.id, url: receiver.url, status: 0, statusText: 'success' }]);
  });

  test('a request in flight shows as sending', async () => {
    const { svix, receiver, app, publish } = await setUp('hang');
    const { id } = await publish();
    await receiver.waitFor(1);
    expect(await idsOf(svix.messageAttempt.listAttemptedMessages(app, 'main', { status: 3 }))).toEqual([id]);
    expect(await svix.endpoint.getStats(app, 'main')).toMatchObject({ sending: 1, pending: 0 });
  });

  test('recover, replayMissing, bulkReplay and backgroundTask', async () => {
    const { svix, receiver, app, good, bad, publish } = await setUpLog();
    receiver.respondWith(200);
    async function run(call, fields) {
      const before = receiver.requests.length;
      const { id, task } = await svix.endpoint[call](app, 'main', { since, ...fields });
      const { data } = await until('the recovery', async () => {
        const recovery = await svix.backgroundTask.get(id);
        return recovery.status === 'finished' && recovery;
      });
      const sent = sentIds(receiver.requests.slice(before));
      expect(data.messagesSent).toBe(sent.length);
      expect((await idsOf(svix.backgroundTask.list({ task, status: 'finished' })))[0]).toBe(id);
      expect(await idsOf(svix.backgroundTask.list({ status: 'running' }))).toEqual([]);
      return [task, ...sent];
    }
    expect(await run('recover', { until: bad.timestamp })).toEqual(['endpoint.recover']);
    expect(await run('recover')).toEqual(['endpoint.recover', bad.id]);

    await svix.endpoint.patch(app, 'main', { [types]: ['order.*'] });
    const missed = await publish({ eventType: 'user.created' });
    await svix.endpoint.patch(app, 'main', { [types]: null });
    expect(await run('replayMissing')).toEqual(['endpoint.replay', missed.id]);

    expect(await run('bulkReplay', { tag: 'vip', status: 0 })).toEqual(['endpoint.bulk-replay', good.id]);
    expect(await run('bulkReplay', { status: 2 })).toEqual(['endpoint.bulk-replay']);
    expect(await idsOf(svix.backgroundTask.list({ task: 'sdk.generate' }))).toEqual([]);
  });
});
