import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Webhook } from 'standardwebhooks';
import { afterAll, describe, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { foldDeliveryTallies } from '@/lib/engine/summaries';
import { copyAsCurl } from '@/lib/operations/deliveries/copy-as-curl';
import { countDeliveries } from '@/lib/operations/deliveries/count-deliveries';
import { dismissDeliveries } from '@/lib/operations/deliveries/dismiss-deliveries';
import { exportDeliveries } from '@/lib/operations/deliveries/export-deliveries';
import { filterFromParams, filterToParams } from '@/lib/operations/deliveries/filter-params';
import { getDelivery } from '@/lib/operations/deliveries/get-delivery';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { resendDelivery } from '@/lib/operations/deliveries/resend-delivery';
import { skipDelivery } from '@/lib/operations/deliveries/skip-delivery';
import { cancelEvent } from '@/lib/operations/events/cancel-event';
import { explainEvent } from '@/lib/operations/events/explain-event';
import { countEndpointDeliveries } from '@/lib/operations/stats/endpoint-counts';
import { startHookwell } from '../support/hookwell';
import { openInProcess } from '../support/in-process';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none' } });
const { DATABASE_URL, SECRET_KEY } = hookwell.env;
await openInProcess({ DATABASE_URL, SECRET_KEY, ALLOWED_SUBNETS: 'loopback' });
// The path is the status to answer with.
const receiver = await startReceiver(({ path }) => ({ status: Number(path.slice(1, 4)), body: '=1+1\r=2' }));
afterAll(() => Promise.all([hookwell.stop(), receiver.stop()]));

const { messageAttempt, message } = hookwell.svix;
const answering = (status, settings?) => newLog(hookwell, receiver.url + status, settings);
const link = (subscriberId, capabilities = ['ViewBase', 'CreateAttempts']) => ({
  kind: 'portal',
  id: 'tok',
  label: 'Link',
  subscriberId,
  capabilities,
});
const refTo = (log, event) => ({ subscriber: log.app, endpoint: log.endpoint, event });
const requestsOf = (event) => receiver.requests.filter(({ headers }) => headers['webhook-id'] === event);
const ids = ({ data }) => data.map((row) => row.eventId);

describe('paging', () => {
  async function walk(read) {
    const pages = [await read()];
    while (!pages.at(-1).done) pages.push(await read(pages.at(-1).iterator));
    const back = [pages.at(-1)];
    do back.unshift(await read(back[0].prevIterator));
    while (!back[0].done);
    return [pages, back].map((run) => run.flatMap((page) => page.data));
  }

  test('gives each of 130 rows from one millisecond once, both ways', async () => {
    const log = await answering(500);
    const newestFirst = (await log.storeFailures(130)).reverse();
    for (const read of [
      (iterator) => messageAttempt.listAttemptedMessages(log.app, log.endpoint, { limit: 25, iterator }),
      (iterator) => message.list(log.app, { limit: 25, iterator }),
    ]) {
      for (const rows of await walk(read)) expect(rows.map(({ id }) => id)).toEqual(newestFirst);
    }
  });

  test('splits an event’s deliveries, tried or not, between pages', async () => {
    const log = await answering(500);
    const endpoints = [log.endpoint];
    for (const paused of [true, false]) endpoints.push(await log.addEndpoint({ url: `${receiver.url}404`, paused }));
    const events = [];
    for (let count = 0; count < 3; count++) events.push(await log.publish({ tags: ['split'], eventType: 'split' }));
    await log.reach('fail', 'fail', 'fail');
    const all = events.flatMap((event) => endpoints.map((endpoint) => event + endpoint)).reverse();
    const [subscriber, eventTypes] = [log.app, ['split']];
    for (const filter of [
      { subscriber },
      { subscriber, unresolved: true },
      { tag: 'split' },
      { eventTypes },
      { eventTypes, unresolved: true },
    ]) {
      for (const rows of await walk((iterator) => listDeliveries(SYSTEM, filter, { limit: 2, iterator }))) {
        expect(rows.map((row) => row.eventId + row.endpointId)).toEqual(all);
      }
    }
  });

  test('pages a class of status codes, or a cause, across subscribers', async () => {
    const events = [];
    const logs = await Promise.all([302, 301, 399].map((status) => answering(status)));
    for (const log of [...logs, ...logs]) events.unshift(await log.publish());
    for (const log of logs) await log.reach('fail', 'fail');
    for (const filter of [
      { statusCodeClass: 300 },
      { cause: 'redirect' },
      { cause: 'redirect', statusCodeClass: 300 },
    ]) {
      for (const rows of await walk((iterator) => listDeliveries(SYSTEM, filter, { limit: 2, iterator }))) {
        expect(rows.map((row) => row.eventId)).toEqual(events);
      }
    }
    expect((await listDeliveries(SYSTEM, { cause: 'redirect', statusCodeClass: 500 })).data).toEqual([]);
  });

  test('merges several event types in order, each row once', async () => {
    const log = await answering(200);
    const published = [];
    for (const eventType of 'abcabbacab') published.unshift({ eventType, id: await log.publish({ eventType }) });
    await log.reach(...published.map(() => 'success'));
    const expected = published.filter(({ eventType }) => eventType !== 'c').map(({ id }) => id);
    const options = { eventTypes: ['b', 'a', 'b', 'unused'], limit: 2 };
    for (const read of [
      (iterator) => message.list(log.app, { ...options, iterator }),
      (iterator) => messageAttempt.listAttemptedMessages(log.app, log.endpoint, { ...options, iterator }),
    ]) {
      for (const rows of await walk(read)) expect(rows.map(({ id }) => id)).toEqual(expected);
    }
    const attempted = async () =>
      (await messageAttempt.listByEndpoint(log.app, log.endpoint, { eventTypes: ['a', 'b', 'invoice.paid'] })).data
        .map(({ msgId }) => msgId)
        .sort()
        .reverse();
    expect(await attempted()).toEqual(expected);
    // With this many newer events, the attempts are found another way.
    await log.storeFailures(1000, Date.now());
    expect(await attempted()).toEqual(expected);
  });
});

test('an endpoint’s counts are exact for any range, folded or not, and shrink with its log', async () => {
  const log = await answering(200);
  const times = [30, 20, 19.9, 1].map((hours) => Date.now() - hours * 3_600_000);
  for (const [index, at] of times.entries()) await log.storeFailures(10 ** index, at);
  const ref = { subscriber: log.app, endpoint: log.endpoint };
  const ranges = [[], [times[1]], [times[1] + 1], [null, times[1]], [times[0] + 1, times[3] - 1], [times[2], times[2]]];
  const counts = () =>
    Promise.all(
      ranges.map(async (range) => {
        const [since, until] = range.map((at) => at && new Date(at));
        return (await countEndpointDeliveries(SYSTEM, ref, { since, until })).delivered;
      }),
    );
  const inLog = (statement) => hookwell.sql(`${statement} where endpoint_id = $1`, [log.endpoint]);
  const fold = () =>
    until('the fold', () =>
      foldDeliveryTallies().then(async () => !(await inLog('select from hookwell.delivery_tally')).length),
    );

  await inLog(`update hookwell.delivery set status = 'delivered'`);
  expect(await counts()).toEqual([1111, 1110, 1100, 11, 110, 100]);
  await fold();
  expect(await counts()).toEqual([1111, 1110, 1100, 11, 110, 100]);
  await inLog('delete from hookwell.delivery');
  expect(await counts()).toEqual([0, 0, 0, 0, 0, 0]);
  await fold();
  expect(await inLog('select from hookwell.delivery_count')).toEqual([]);
});

describe('the filter', () => {
  test('narrows the list and the count alike', async () => {
    const log = await answering(200);
    const delivered = await log.publish({ eventId: 'order-1', channels: ['eu'] });
    await log.reach('success');
    await log.patch({ url: `${receiver.url}404` });
    const since = new Date();
    const failed = await log.publish({ eventType: 'invoice.void', tags: ['vip'] });
    await log.reach('success', 'fail');
    await log.patch({ paused: true });
    const pending = await log.publish();
    for (const [fields, expected] of [
      [{ statuses: [] }, [pending, failed, delivered]],
      [{ statuses: ['delivered', 'pending'] }, [pending, delivered]],
      [{ unresolved: true }, [pending, failed]],
      [{ unresolved: true, endpoint: log.endpoint, statuses: ['pending'] }, [pending]],
      [{ unresolved: true, cause: 'not_found' }, [failed]],
      [{ unresolved: true, statuses: ['delivered'] }, []],
      [{ statusCodeClass: 400 }, [failed]],
      [{ statusCodeClass: 200 }, [delivered]],
      [{ eventTypes: ['invoice.void'] }, [failed]],
      [{ since }, [pending, failed]],
      [{ until: since }, [delivered]],
      [{ search: ' order-1 ' }, [delivered]],
      [{ search: 'vip' }, [failed]],
      [{ tag: 'vip', cause: 'not_found' }, [failed]],
      [{ tag: 'vip', cause: 'timeout' }, []],
      [{ search: pending }, [pending]],
      [{ channel: 'eu' }, [delivered]],
      [{ sending: true }, []],
    ]) {
      const filter = { subscriber: log.app, ...fields };
      expect(ids(await listDeliveries(SYSTEM, filter)), JSON.stringify(fields)).toEqual(expected);
      expect((await countDeliveries(SYSTEM, filter)).total, JSON.stringify(fields)).toBe(expected.length);
    }
    const attempts = async (options) =>
      (await messageAttempt.listByEndpoint(log.app, log.endpoint, options)).data.map(({ msgId }) => msgId);
    expect(await attempts({ status: 2 })).toEqual([failed]);
    expect(await attempts({ statusCodeClass: 200 })).toEqual([delivered]);
    expect(await attempts({ tag: 'vip', after: since })).toEqual([failed]);
    expect(await attempts({ channel: 'eu', eventTypes: ['invoice.paid'] })).toEqual([delivered]);
  });

  test('survives an address, and names a bad field', async () => {
    const filter = { statuses: ['failed', 'skipped'], statusCodeClass: 0, sending: false, search: 'a&b #c' };
    expect(filterFromParams(Object.fromEntries(filterToParams(filter)))).toEqual(filter);
    await expect(listDeliveries(SYSTEM, filterFromParams({ since: 'soon' }))).rejects.toThrow(/^since: /);
    await expect(listDeliveries(SYSTEM, { status: 'failed' })).rejects.toThrow(/^status: /);
  });

  test('never reaches past the actor’s own subscriber', async () => {
    const [own, other] = [await answering(500), await answering(500)];
    const [[mine], [theirs]] = [await own.storeFailures(1), await other.storeFailures(1)];
    const actor = link(own.app);
    expect(ids(await listDeliveries(actor, {}))).toEqual([mine]);
    expect(ids(await listDeliveries(actor, { search: theirs }))).toEqual([]);
    for (const call of [
      () => listDeliveries(actor, { subscriber: other.app }),
      () => exportDeliveries(actor, { endpoint: other.endpoint }),
      () => resendDelivery(actor, refTo(other, theirs)),
      () => copyAsCurl(actor, { ...refTo(other, theirs), subscriber: own.app }),
      () => getDelivery(actor, { ...refTo(own, mine), endpoint: other.endpoint }),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: 'not_found' });
    }
    const member = { kind: 'member', id: 'usr', label: 'ops@example.com', roles: { [own.app]: 'viewer' } };
    for (const call of [
      () => listDeliveries(member, {}),
      () => resendDelivery(member, refTo(own, mine)),
      () => copyAsCurl(link(own.app, ['ViewBase']), refTo(own, mine)),
      () => dismissDeliveries(actor, {}),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: 'forbidden' });
    }
  });
});

describe('sending again', () => {
  const payload = `{"ledger":9007199254740993,"fee":1.50,\r\n\t"note":"it's $(echo 1) \`a\` 100%s \\\\c \\n 🦊 東京!"}`;

  test('a resend, the API and the cURL command all keep the payload’s bytes', async () => {
    const log = await answering(500, { headers: { 'x-api-key': 'stored-credential' } });
    const event = await log.publish({}, payload);
    await log.reach('fail');
    await log.patch({ url: `${receiver.url}200?a[]='1'` });
    await messageAttempt.resend(log.app, event, log.endpoint);
    await log.reach('success');
    expect((await hookwell.api('GET', `/app/${log.app}/msg/${event}`)).text).toContain(payload);

    const command = await copyAsCurl(SYSTEM, refTo(log, event));
    expect(command).not.toContain('stored-credential');
    await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } });
    const [, resent, curled] = requestsOf(event);
    expect(requestsOf(event).map(({ body }) => String(body))).toEqual([payload, payload, payload]);
    expect(curled.path).toBe(resent.path);
    const { key } = await hookwell.svix.endpoint.getSecret(log.app, log.endpoint);
    expect(new Webhook(key).verify(curled.body, curled.headers)).toMatchObject({ fee: 1.5 });
  });

  test('a subscriber’s resends are limited, and nobody else’s', async () => {
    const [log, other] = [await answering(500), await answering(500)];
    const [[event], [otherEvent]] = [await log.storeFailures(1), await other.storeFailures(1)];
    const resends = await Promise.allSettled(
      Array.from({ length: 61 }, () => resendDelivery(link(log.app), refTo(log, event), { evenInFlight: true })),
    );
    expect(resends.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['rate_limited']);
    expect(await resendDelivery(link(other.app), refTo(other, otherEvent))).toMatchObject({ statusCode: 500 });
    expect(await resendDelivery(SYSTEM, refTo(log, event))).toMatchObject({ cause: 'server_error' });
  });

  test('a cancelled or expunged event is skipped, and never sent', async () => {
    const log = await answering(200, { paused: true });
    const [cancelled, expunged, kept] = [await log.publish(), await log.publish(), await log.publish()];
    await cancelEvent(SYSTEM, refTo(log, cancelled));
    await message.expungeContent(log.app, expunged);
    await log.patch({ paused: false });
    await log.reach('canceled', 'canceled', 'success');
    await expect(resendDelivery(SYSTEM, refTo(log, cancelled))).rejects.toThrow('cancelled');
    await expect(copyAsCurl(SYSTEM, refTo(log, expunged))).rejects.toThrow('expunged');
    expect([cancelled, expunged, kept].map((event) => requestsOf(event).length)).toEqual([0, 0, 1]);

    const [attempt] = (await messageAttempt.listByMsg(log.app, kept)).data;
    await messageAttempt.expungeContent(log.app, kept, attempt.id);
    expect((await getDelivery(SYSTEM, refTo(log, kept))).attempts).toMatchObject([{ statusCode: 200, response: null }]);
  });

  test('skipping the holder of an ordered line lets the next event go', async () => {
    const log = await answering(500, { ordered: true, retrySchedule: '1h' });
    const [holder, next] = [await log.publish(), await log.publish()];
    await until('the first attempt', async () => (await getDelivery(SYSTEM, refTo(log, holder))).attemptCount);
    await expect(skipDelivery(SYSTEM, refTo(log, next))).rejects.toMatchObject({ code: 'conflict' });
    await log.patch({ url: `${receiver.url}200` });
    await skipDelivery(SYSTEM, refTo(log, holder));
    await log.reach('canceled', 'success');
  });
});

test('dismissing takes every page of failures, and leaves what still waits', async () => {
  const log = await answering(500, { paused: true });
  const [event] = await log.storeFailures(2100);
  await log.publish();
  expect(await dismissDeliveries(SYSTEM, refTo(log, event), { note: 'Ticket 7' })).toEqual({ dismissed: 1 });
  expect(await dismissDeliveries(SYSTEM, { subscriber: log.app })).toEqual({ dismissed: 2099 });
  expect(await countDeliveries(SYSTEM, { subscriber: log.app, unresolved: true })).toMatchObject({
    total: 1,
    pending: 1,
  });
  expect(await getDelivery(SYSTEM, refTo(log, event))).toMatchObject({ status: 'failed', dismissNote: 'Ticket 7' });
});

test('the export has every row once, and its cells stay text', async () => {
  const log = await answering(500);
  await hookwell.svix.application.patch(log.app, { name: '@SUM(A1)' });
  const event = await log.publish();
  await log.reach('fail');
  const events = [event, ...(await log.storeFailures(1200))];
  const csv = await new Response(await exportDeliveries(SYSTEM, { subscriber: log.app })).text();
  expect(csv.match(/msg_\w+/g)).toEqual(events.sort().reverse());
  expect(csv).toContain(`,'@SUM(A1),`);
  expect(csv).toContain(`,server_error,500,"'=1+1\r=2",`);
});

test('an event says why each endpoint did not get it', async () => {
  const log = await answering(200);
  const add = (fields) => log.addEndpoint({ url: `${receiver.url}200`, ...fields });
  for (const fields of [{ eventTypes: ['user.*'] }, { channels: ['us'] }, { payloadFilter: { total: { $gt: 9 } } }])
    await add(fields);
  const changed = await add({ channels: ['us'] });
  const event = await log.publish({ channels: ['eu'] }, '{"total":5}');
  await hookwell.api('PATCH', `/app/${log.app}/endpoint/${changed}`, { channels: ['eu'] });
  await add({});
  const { deliveries, unsent } = await explainEvent(SYSTEM, refTo(log, event));
  expect(deliveries).toMatchObject([{ endpointId: log.endpoint }]);
  expect(unsent.map(({ whyNot }) => whyNot)).toEqual([
    'eventType',
    'channels',
    'payloadFilter',
    'changedLater',
    'createdLater',
  ]);
});
