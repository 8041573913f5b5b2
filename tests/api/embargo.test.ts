import { expect, test } from 'vitest';
import { scene } from '../support/scene';
import { visitor } from '../support/visitor';
import { bearer, ok, useHookwell } from './fixtures';

const hookwell = useHookwell();

/** One ordinary event, and one each that is scheduled, cancelled before its time, and resent early by the publisher. */
async function setUp() {
  const at = await scene(hookwell, 500, { retrySchedule: 'none' });
  const disabled = await at.addEndpoint(200, { disabled: true });
  const open = await at.publish({ note: 'public' });
  await at.settled('failed');
  const later = (eventId) =>
    at.publish({ note: 'secret' }, { eventId, tags: ['launch'], deliverAt: new Date(Date.now() + 7 * 86_400_000) });
  const hidden = [await later('scheduled'), await later('cancelled'), await later('resent')];
  await at.call('POST', `/app/${at.app}/msg/cancelled/cancel`);
  await at.resend('resent');
  // The cancelled event's time has come and gone.
  await hookwell.sql(
    `update hookwell.event set deliver_at = now() - interval '1 minute', cancelled_at = now() - interval '1 hour' where id = $1`,
    [hidden[1].id],
  );
  const { token } = await at.call('POST', `/auth/app-portal-access/${at.app}`, {});
  const ask = (method, path, body?) => hookwell.api(method, path, body, bearer(token));
  return { ...at, disabled, open, hidden, token, ask };
}

test('through the API, a subscriber cannot read, count or send an event before it is due', async () => {
  const { app, id, path, disabled, open, hidden, ask, call, receiver } = await setUp();
  for (const event of hidden.flatMap(({ id, eventId }) => [id, eventId])) {
    for (const read of [`msg/${event}`, `msg/${event}/endpoint`, `attempt/msg/${event}`]) {
      expect((await ask('GET', `/app/${app}/${read}`)).status, read).toBe(404);
      await call('GET', `/app/${app}/${read}`);
    }
    expect((await ask('POST', `/app/${app}/msg/${event}/endpoint/${id}/resend`)).status).toBe(404);
  }
  expect(receiver.requests).toHaveLength(2);

  for (const list of [`/app/${app}/msg`, `${path}/msg`, `${disabled.path}/msg`, `/app/${app}/attempt/endpoint/${id}`]) {
    const ids = async (query) => (await ok(ask('GET', list + query))).data.map((row) => row.msgId ?? row.id);
    expect([await ids(''), await ids('?event_types=order.paid'), await ids('?tag=launch')], list).toEqual([
      [open.id],
      [open.id],
      [],
    ]);
  }
  expect((await call('GET', `/app/${app}/msg`)).data).toHaveLength(4);

  const none = { success: 0, pending: 0, sending: 0, fail: 0, canceled: 0 };
  expect(await ok(ask('GET', `${path}/stats`))).toEqual({ ...none, fail: 1 });
  expect(await ok(ask('GET', `${disabled.path}/stats`))).toEqual({ ...none, canceled: 1 });
  expect(await call('GET', `${path}/stats`)).toEqual({ ...none, fail: 1, pending: 2, canceled: 1 });
  for (const by of ['endpoint', 'cause']) {
    const { data } = await ok(ask('GET', `/failure?group_by=${by}`));
    expect(data.map(({ count, sample }) => [count, sample?.msgId ?? open.id])).toEqual(Array(2).fill([1, open.id]));
    await ok(ask('POST', '/recovery/count', { filter: data[0].filter }));
  }
  expect((await ask('GET', '/failure/export')).text.match(/msg_\w+/g)).toEqual([open.id, open.id]);
  const everything = { filter: {}, kind: 'bulkReplay', includeMissing: true };
  expect(await ok(ask('POST', '/recovery/count', everything))).toEqual({ total: 1, disabled: 1 });
});

test('no page, search, export or action gives it away', async () => {
  const { app, id, open, hidden, token } = await setUp();
  const browser = await visitor(hookwell).byPortalToken(token);
  const read = (page) => browser.request(`/portal/${app}/${page}`);
  for (const page of ['events', 'deliveries', 'deliveries/export', `endpoints/${id}`]) {
    expect((await read(page)).text, page).toContain(open.id);
  }
  const pages = [
    'events',
    'events?q=launch',
    'deliveries',
    'deliveries?q=launch',
    'deliveries/export',
    'search?q=launch',
    'search?q=scheduled',
    `endpoints/${id}`,
  ];
  for (const page of pages) {
    const { status, text } = await read(page);
    expect([status, hidden.filter((event) => text.includes(event.id))], page).toEqual([200, []]);
  }
  const rows = (await read('endpoints')).text.split('<tr').slice(2);
  const counts = rows.map((row) => [...row.matchAll(/<td[^>]*>(\d+)<\/td>/g)].map(([, count]) => Number(count)));
  expect(counts, 'waiting, failed and skipped').toEqual([
    [0, 1, 0],
    [0, 0, 1],
  ]);

  for (const event of hidden) {
    expect((await read(`events/${event.id}`)).status).toBe(404);
    for (const action of ['resend', 'curlCommand', 'skip']) {
      const result = await browser.act(`deliveries/${action}`, { subscriber: app, event: event.id, endpoint: id });
      expect(result).toMatchObject({ ok: false, error: 'Event not found.' });
    }
  }
});

test('once it is due it is the subscriber’s, even if it is cancelled afterwards', async () => {
  const { app, publish, call, settled } = await scene(hookwell);
  const { token } = await call('POST', `/auth/app-portal-access/${app}`, {});
  const { id } = await publish({}, { deliverAt: new Date(Date.now() + 300) });
  await settled('delivered');
  await call('POST', `/app/${app}/msg/${id}/cancel`);
  expect((await ok(hookwell.api('GET', `/app/${app}/msg`, undefined, bearer(token)))).data).toMatchObject([{ id }]);
  await ok(hookwell.api('GET', `/app/${app}/msg/${id}`, undefined, bearer(token)));
});
