import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { bearer, ok, useHookwell } from '../api/fixtures';
import { range, scene } from '../support/scene';
import { until } from '../support/until';
import { builtActions, form, visitor } from '../support/visitor';
import { flood, stallUpload } from './greed';

// Reading all the large events below at once would end the server.
const hookwell = useHookwell({ env: { NODE_OPTIONS: '--max-old-space-size=400' } });

const MiB = 2 ** 20;
const megabyte = () => ({ data: randomBytes(500_000).toString('hex') });
const linkTo = async (app) =>
  (await ok(hookwell.api('POST', `/auth/app-portal-access/${app}`, { readOnly: true }))).token;
const cookieOf = (browser) => [...browser.cookies.values()].map((line) => line.split(';')[0]).join('; ');

/** Opens a read-only link, and gives a function that asks for a page at the link's own address. */
async function openLink(app, token) {
  const browser = await visitor(hookwell).byPortalToken(token);
  const { location } = await browser.request(`/portal/${app}`);
  return (page) => browser.request(`${location}/${page}`);
}

async function memberOf(app) {
  const person = form({ email: `${randomBytes(8).toString('hex')}@example.com`, role: 'viewer' });
  const { link } = await (await visitor(hookwell).asAdmin()).must('portal/settings/invite', app, person);
  return visitor(hookwell).byInvitation(link, 'a long enough password');
}

/** Follows a list to its end and back, and gives the keys of its rows. */
async function walk(path, headers, key = 'id') {
  async function read(iterator = '') {
    const answer = await hookwell.api(
      'GET',
      `${path}${path.includes('?') ? '&' : '?'}limit=250&iterator=${iterator}`,
      undefined,
      headers,
    );
    expect(answer.text.length, path).toBeLessThan(2.2 * MiB);
    return ok(answer);
  }
  let page = await read();
  expect(page.done, path).toBe(false);
  const keys = page.data.map((row) => row[key]);
  while (!page.done) keys.push(...(page = await read(page.iterator)).data.map((row) => row[key]));
  const back = page.data.map((row) => row[key]);
  do back.unshift(...(page = await read(page.prevIterator)).data.map((row) => row[key]));
  while (!page.done);
  expect(back, path).toEqual(keys);
  return keys;
}

test('eight lists of 250 events of 1 MB are each cut short', async () => {
  const { app, publish } = await scene(hookwell, 200, { eventTypes: ['other'] });
  const { id } = await publish(megabyte());
  await hookwell.sql(
    `insert into hookwell.event (id, subscriber_id, event_type, payload)
    select id || n, subscriber_id, event_type, convert_to(to_json(repeat('x', 1000000))::text, 'UTF8')
    from hookwell.event, generate_series(101, 349) n where id = $1`,
    [id],
  );
  const token = bearer(await linkTo(app));
  const list = (query) => ok(hookwell.api('GET', `/app/${app}/msg?limit=250${query}`, undefined, token));
  const pages = await Promise.all(range(8).map(() => list('')));
  expect(pages.map(({ data, done }) => [data.length, done])).toEqual(Array(8).fill([2, false]));
  expect((await list('&with_content=false')).data).toHaveLength(250);
});

test('a page that is cut short pages on, in both directions, in every list with payloads', async () => {
  const { app, id, path, publish, settled, call } = await scene(hookwell);
  const ids = [];
  for (const n of range(7)) ids.unshift((await publish(n % 3 === 1 ? { n } : megabyte())).id);
  await settled('delivered', 7);
  const token = bearer(await linkTo(app));
  expect(await walk(`/app/${app}/msg`, token)).toEqual(ids);
  expect(await walk(`${path}/msg`, token)).toEqual(ids);
  expect((await walk(`/app/${app}/attempt/endpoint/${id}?with_msg=true`, token, 'msgId')).sort()).toEqual(
    ids.toSorted(),
  );

  await call('POST', `/app/${app}/endpoint`, {
    url: (await call('GET', path)).url,
    payloadFilter: { n: { $exists: false } },
  });
  expect((await call('POST', '/recovery/count', { filter: { subscriber: app }, kind: 'replayMissing' })).total).toBe(5);
});

test('large endpoints, subscribers and event types are cut short too, and the pages still show them all', async () => {
  const metadata = Object.fromEntries(range(100).map((n) => [n, 'x'.repeat(4096)]));
  const { app, call, receiver, publish } = await scene(hookwell);
  for (const n of range(7)) {
    await call('POST', `/app/${app}/endpoint`, { url: `${receiver.url}large-${n}`, metadata });
    await call('POST', '/app', { name: 'Large', metadata });
    const schema = { description: 'x'.repeat(200_000) };
    await call('POST', '/event-type', {
      name: `large.n${n}`,
      schemas: { 1: schema, 2: { ...schema, examples: [{ sample: n }] } },
    });
  }
  const token = await linkTo(app);
  const endpoints = await walk(`/app/${app}/endpoint`, bearer(token));
  expect(endpoints).toHaveLength(8);
  expect(await walk(`/app/${app}/msg/${(await publish()).id}/endpoint`, bearer(token))).toEqual(endpoints);
  expect(await walk('/app?search=Large')).toHaveLength(7);
  expect(await walk('/event-type', bearer(token), 'name')).toHaveLength(7);

  const open = await openLink(app, token);
  const read = async (page) => (await open(page)).text;
  const [list, catalog] = [await read('endpoints'), await read('catalog')];
  for (const n of range(7))
    expect([list.includes(`large-${n}`), catalog.includes(`large.n${n}`)]).toEqual([true, true]);
  expect(list.length + catalog.length).toBeLessThan(2 * MiB);
});

test('a deeply nested payload does not swell on its page', async () => {
  const { app, call } = await scene(hookwell, 200, { eventTypes: ['other'] });
  const payload = `${'['.repeat(40)}${'0,'.repeat(500_000)}0${']'.repeat(40)}`;
  const { id } = await call('POST', `/app/${app}/msg`, `{"eventType":"deep","payload":${payload}}`);
  const open = await openLink(app, await linkTo(app));
  const { status, text } = await open(`events/${id}`);
  expect([status, text.includes(payload)]).toEqual([200, true]);
  expect(text.length).toBeLessThan(4 * MiB);
});

const byLink = async (app) => ({ cookie: `hookwell.portal=${await linkTo(app)}` });

const FLOODS = {
  'the API': async (app) => [`/api/v1/app/${app}/msg`, { headers: bearer(await linkTo(app)) }],
  'publishing, which it may not do': async (app) => [
    `/api/v1/app/${app}/msg`,
    { method: 'POST', headers: bearer(await linkTo(app)) },
  ],
  'the API’s export': async (app) => ['/api/v1/failure/export', { headers: bearer(await linkTo(app)) }],
  'a page, by link': async (app) => [`/portal/${app}/events`, { headers: await byLink(app) }],
  'a page, as a member': async (app) => [
    `/portal/${app}/events`,
    { headers: { cookie: cookieOf(await memberOf(app)) } },
  ],
  'the log’s export': async (app) => [`/portal/${app}/deliveries/export`, { headers: await byLink(app) }],
  async 'an action'(app) {
    const headers = {
      ...(await byLink(app)),
      origin: hookwell.url,
      'next-action': builtActions().get('ui/refresh-page/refreshPage').id,
    };
    return [`/portal/${app}/events`, { method: 'POST', headers, body: '[]' }];
  },
};

test.each(Object.keys(FLOODS))(
  '200 connections to %s get 429, while colleagues and others are served',
  async (name) => {
    const [greedy, other] = [await scene(hookwell), await scene(hookwell)];
    await greedy.publishMany(50);
    const asColleague = await openLink(greedy.app, await linkTo(greedy.app));
    const [path, options] = await FLOODS[name](greedy.app);
    const { seen, stop } = flood(hookwell.url + path, 200, options);
    onTestFinished(stop);
    await until('a refusal', () => seen.answers[429]);
    expect(Number(seen.retryAfter)).toBeGreaterThan(0);

    const pages = await Promise.all(range(6).map(() => asColleague('deliveries')));
    expect(pages.map(({ status }) => status)).toEqual(Array(6).fill(200));
    await ok(hookwell.api('GET', `/app/${other.app}/msg`, undefined, bearer(await linkTo(other.app))));
    await other.publish();
    await other.settled('delivered');
    expect([seen.errors, seen.answers[500]]).toEqual([0, undefined]);
  },
);

test('resends that wait for a receiver do not stop their subscriber’s browsing', async () => {
  const { app, id, publish, settled, receiver } = await scene(hookwell, 200, { timeoutSeconds: 120 });
  const event = await publish();
  await settled('delivered');
  receiver.respondWith('hang');
  const token = bearer((await ok(hookwell.api('POST', `/auth/app-portal-access/${app}`, {}))).token);
  for (const _ of range(4))
    hookwell.api('POST', `/app/${app}/msg/${event.id}/endpoint/${id}/resend`, {}, token).catch(() => {});
  await receiver.waitFor(5);
  expect((await ok(hookwell.api('GET', `/app/${app}/msg`, undefined, token))).data).toHaveLength(1);
});

test('requests that are abandoned, pipelined or only for headers give their places back', async () => {
  const { app } = await scene(hookwell);
  const token = await linkTo(app);
  const { host, port } = new URL(hookwell.url);
  const head = `HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${token}\r\ncookie: hookwell.portal=${token}\r\n\r\n`;
  for (const _ of range(12)) {
    const socket = net.connect(Number(port), '127.0.0.1');
    socket.write(`GET /api/v1/app/${app}/msg ${head}`.repeat(5) + `GET /portal/${app}/events ${head}`);
    await once(socket, 'data');
    socket.destroy();
  }
  for (const _ of range(3)) await ok(hookwell.api('HEAD', '/failure/export', undefined, bearer(token)));
  await until('room for 30 requests at once', async () => {
    const answers = await Promise.all(
      range(30).map(() => hookwell.api('GET', `/app/${app}/msg`, undefined, bearer(token))),
    );
    return answers.every(({ status }) => status === 200);
  });
  await ok(hookwell.api('GET', '/failure/export', undefined, bearer(token)));
});

test('a request whose client left while it waited is never started', async () => {
  const { app, path, receiver, call } = await scene(hookwell);
  const token = bearer((await ok(hookwell.api('POST', `/auth/app-portal-access/${app}`, {}))).token);
  const locker = new pg.Client(hookwell.env.DATABASE_URL);
  await locker.connect();
  onTestFinished(() => locker.end());
  await locker.query('begin; lock table hookwell.event_type');
  const blocked = range(2).map(() => hookwell.api('GET', '/event-type', undefined, token));
  const waiting = `select from pg_locks where relation = 'hookwell.event_type'::regclass and not granted`;
  await until('both turns to be taken', async () => (await hookwell.sql(waiting)).length >= 2);

  const body = JSON.stringify({ url: receiver.url });
  const { socket } = await stallUpload(`${hookwell.url}/api/v1/app/${app}/endpoint`, token, {
    sent: 1,
    length: body.length + 1,
  });
  // The server closes its side once it has seen the client leave.
  await new Promise((closed) => socket.end(body).on('close', closed));
  await locker.query('rollback');
  await Promise.all(blocked);
  await ok(hookwell.api('GET', path, undefined, token));
  expect((await call('GET', `/app/${app}/endpoint`)).data).toHaveLength(1);
});

test('stalled uploads hold up no publish and no page, and are closed', async () => {
  const { app, publish, settled } = await scene(hookwell);
  const link = await linkTo(app);
  const key = bearer(hookwell.apiKey);
  const action = { ...(await byLink(app)), 'next-action': builtActions().get('ui/refresh-page/refreshPage').id };
  const kinds = [
    ['/api/v1/batch/msg', key, { sent: 10 }],
    ['/api/v1/batch/msg', key, { sent: 100_000 }],
    ['/api/v1/batch/msg', key, { sent: 0, length: 16 * MiB }],
    ['/api/v1/batch/msg', key, { sent: 15 * MiB, length: 16 * MiB }],
    [`/api/v1/app/${app}/msg`, key, { sent: 10, length: 100 }],
    [`/api/v1/app/${app}/endpoint`, bearer(link), { sent: 10 }],
    [`/api/v1/app/${app}/endpoint`, bearer(link), { sent: 10, length: 100 }],
  ];
  const all = [...kinds, ...kinds, [`/portal/${app}`, action, { sent: 10 }]];
  const uploads = await Promise.all(all.map(([path, ...rest]) => stallUpload(hookwell.url + path, ...rest)));
  onTestFinished(() => uploads.forEach(({ socket }) => socket.destroy()));

  await publish(megabyte());
  await ok(hookwell.api('GET', `/app/${app}/endpoint`, undefined, bearer(link)));
  expect(uploads.filter(({ closed }) => closed)).toEqual([]);
  await settled('delivered');
  await until('every stalled upload to be closed', () => uploads.every(({ closed }) => closed));
  expect(uploads.map(({ answer }) => answer.slice(9, 12))).toEqual(all.map(() => '408'));
});

test('an upload that pauses gives way, and is published once it goes on', async () => {
  const { app, publish, settled } = await scene(hookwell);
  const rest = JSON.stringify({ messages: [{ app, eventType: 'slow', payload: megabyte() }] });
  const start = () => stallUpload(`${hookwell.url}/api/v1/batch/msg`, bearer(hookwell.apiKey), { sent: 100_000 });
  const uploads = await Promise.all(range(3).map(start));
  onTestFinished(() => uploads.forEach(({ socket }) => socket.destroy()));
  await publish(megabyte());
  for (const { socket } of uploads) socket.write(`${rest.length.toString(16)}\r\n${rest}\r\n0\r\n\r\n`);
  await settled('delivered', 4);
});
