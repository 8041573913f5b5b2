import { describe, expect, test } from 'vitest';
import { query } from '../support/postgres';
import { until } from '../support/until';
import { bearer, newApiKey, newSubscriber, ok, refusedAt, unique, useHookwell, useReceiver } from './fixtures';

const hookwell = useHookwell();
const api = (...args) => hookwell.api(...args);

const EVENT = { eventType: 'order.placed', payload: {} };

describe('requests', () => {
  test('unknown paths and methods answer JSON, and trailing slashes are accepted', async () => {
    for (const [method, path] of [
      ['GET', '/nothing'],
      ['DELETE', '/app'],
      ['GET', '/'],
      ['GET', '/app/%E0%A4%A'],
    ]) {
      expect(await api(method, path), path).toMatchObject({ status: 404, body: { code: 'not_found' } });
    }
    const { id } = await ok(api('POST', '/app/', { name: 'Acme' }));
    expect((await ok(api('GET', `/app/${id}/`))).id).toBe(id);
    expect((await api('POST', `/app/${id}/msg/`, EVENT)).status).toBe(202);
  });

  test('unknown and bad fields and parameters are named', async () => {
    expect(await refusedAt(api('POST', '/app', { name: 'Acme', colour: 'red' }))).toBe('body.colour');
    expect(await refusedAt(api('POST', '/app', {}))).toBe('body.name');
    expect(await refusedAt(api('POST', '/app', { name: 'Acme', uid: 'app_1' }))).toBe('body.uid');
    for (const query of ['limt=5', 'limit=251', 'limit=0', 'order=up', 'iterator=made-up']) {
      expect(await refusedAt(api('GET', `/app?${query}`))).toBe(`query.${query.split('=')[0]}`);
    }
    for (const body of ['{"name":', '[]', 'null', Buffer.from('{"name":"\xff"}', 'latin1')]) {
      expect(await refusedAt(api('POST', '/app', body))).toBe('body');
    }
    expect(await ok(api('POST', '/app', '\uFEFF{"name":"Acme"}\r\n'))).toMatchObject({ name: 'Acme' });
  });

  test('a NUL is refused by name wherever it is', async () => {
    const app = await newSubscriber(hookwell);
    expect(await refusedAt(api('POST', '/app', { name: 'a\0b' }))).toBe('body.name');
    expect(await refusedAt(api('POST', '/app', { name: 'a', metadata: { a: '\0' } }))).toBe('body.metadata.a');
    expect(await refusedAt(api('POST', '/event-type', { name: 'a\0b' }))).toBe('body.name');
    expect(await refusedAt(api('POST', '/event-type', { name: 'a', schemas: { 1: { title: '\0' } } }))).toBe(
      'body.schemas.1',
    );
    expect(await refusedAt(api('POST', `${app}/msg`, { ...EVENT, eventType: 'a\0b' }))).toBe('body.eventType');
    expect(await refusedAt(api('GET', `${app}/endpoint/a%00b`))).toBe('path.endpoint');
    expect(await refusedAt(api('GET', `${app}/msg?tag=a%00b`))).toBe('query.tag');
    expect(await refusedAt(api('GET', '/app?search=%00'))).toBe('query.search');
    expect([404, 422]).toContain((await api('POST', '/app/a%00b/msg', EVENT)).status);
  });

  test('a large body is refused before it has ended, and a deep one cleanly', async () => {
    const body = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.alloc(1100_000, ' ')) });
    const headers = bearer(hookwell.apiKey);
    const response = await fetch(`${hookwell.url}/api/v1/app`, { method: 'POST', headers, body, duplex: 'half' });
    expect([response.status, (await response.json()).code]).toEqual([413, 'too_large']);

    const deep = '{"a":'.repeat(50_000) + '1' + '}'.repeat(50_000);
    expect(await refusedAt(api('POST', '/event-type', `{"name":"deep","example":${deep}}`))).toBe('body.example');
    expect(await refusedAt(api('POST', '/event-type', `{"name":"deep","schemas":{"1":${deep}}}`))).toBe(
      'body.schemas.1',
    );
  });

  test('payloads and examples come back as their source text', async () => {
    const source = '{"ledger":9007199254740993, "fee":1.50,"10":2,"2":3,"note":"Grüße 🦊","a":"x\\u0000y"}';
    const app = await newSubscriber(hookwell);
    const { id: endpoint } = await ok(api('POST', `${app}/endpoint`, { url: (await useReceiver()).url }));
    const { id } = await ok(api('POST', `${app}/msg`, `{"eventType":"ledger.changed","payload":${source}}`));
    for (const path of [`/msg/${id}`, '/msg', `/endpoint/${endpoint}/msg`]) {
      expect((await api('GET', app + path)).text).toContain(`"payload":${source}`);
    }
    await ok(api('POST', '/event-type', `{"name":"ledger.changed","example":${source}}`));
    expect((await api('GET', '/event-type/ledger.changed')).text).toContain(`"example":${source}`);
  });
});

describe('endpoints', () => {
  const create = async (fields) => api('POST', `${await newSubscriber(hookwell)}/endpoint`, fields);
  const url = 'https://example.com/in';

  test.each([
    [' HTTPS://Example.com/In\n', 'https://example.com/In'],
    ['https://example.com:8443?k=a%2Fb&k=2', 'https://example.com:8443/?k=a%2Fb&k=2'],
    ['https://my_hooks.example.com/', 'https://my_hooks.example.com/'],
    ['https://bücher.example/', 'https://xn--bcher-kva.example/'],
  ])('the URL %j is saved as %s', async (typed, saved) => {
    expect((await ok(create({ url: typed }))).url).toBe(saved);
  });

  test('a URL without a scheme gets a suggestion', async () => {
    expect((await create({ url: 'example.com/in' })).body.detail).toMatchObject([
      { loc: ['body', 'url'], msg: expect.stringContaining('https://') },
    ]);
  });

  test('a password in the URL is sent as Basic auth and shown nowhere', async () => {
    const receiver = await useReceiver(400);
    const app = await newSubscriber(hookwell);
    const created = await api('POST', `${app}/endpoint`, { url: receiver.url.replace('//', '//ops:hunter%402@') });
    const { id } = await ok(api('POST', `${app}/msg`, EVENT));
    const [{ headers }] = await receiver.waitFor(1);
    expect(headers.authorization).toBe(`Basic ${btoa('ops:hunter@2')}`);
    await until('the attempt', async () => (await ok(api('GET', `${app}/attempt/msg/${id}`))).data.length);
    expect(created.text).not.toContain('hunter');
    for (const path of [
      `${app}/endpoint`,
      `${app}/attempt/msg/${id}`,
      `${app}/msg/${id}/endpoint`,
      '/failure',
      '/failure/export',
    ]) {
      const { text } = await api('GET', path);
      expect(text, path).toContain(`${receiver.port}`);
      expect(text, path).not.toContain('hunter');
    }
  });

  test('headers are masked, reserved or invalid', async () => {
    const app = await newSubscriber(hookwell);
    const { id } = await ok(api('POST', `${app}/endpoint`, { url, headers: { AUTHORIZATION: 'Bearer hunter2' } }));
    const path = `${app}/endpoint/${id}/headers`;
    const { text, body } = await api('GET', path);
    expect(body.sensitive).toEqual(['authorization']);
    expect(text).not.toContain('hunter2');
    expect((await api('PUT', path, { headers: { 'Webhook-Id': '1' } })).body.detail[0].msg).toMatch(/reserved/);
    expect((await api('PUT', path, { headers: { 'x-a': '1\r\nx-b: 2' } })).body.detail[0].msg).toMatch(/invalid/);
  });

  test('the newer of two names wins, and both are answered', async () => {
    const endpoint = await ok(create({ url, filterTypes: ['a'], eventTypes: ['b'], rateLimit: 1, throttleRate: 2 }));
    expect(endpoint).toMatchObject({
      filterTypes: ['b'],
      eventTypes: ['b'],
      rateLimit: 2,
      throttleRate: 2,
      version: 1,
    });
    expect(await refusedAt(create({ url, filterTypes: ['a b'] }))).toBe('body.filterTypes.0');
    expect(await refusedAt(create({ url, version: 2 }))).toBe('body.version');
  });
});

test('paging gives each of 130 rows once, in both directions', async () => {
  const { id: app } = await ok(api('POST', '/app', { name: 'Acme' }));
  const { data } = await ok(api('POST', '/batch/msg', { messages: Array(130).fill({ app, ...EVENT }) }));
  const newestFirst = data.map(({ id }) => id).reverse();
  const read = (iterator = '') => ok(api('GET', `/app/${app}/msg?limit=25&iterator=${iterator}`));

  let page = await read();
  const forwards = [...page.data];
  while (!page.done) forwards.push(...(page = await read(page.iterator)).data);
  expect(forwards.map(({ id }) => id)).toEqual(newestFirst);

  const backwards = [...page.data];
  do backwards.unshift(...(page = await read(page.prevIterator)).data);
  while (!page.done);
  expect(backwards.map(({ id }) => id)).toEqual(newestFirst);
  expect((await ok(api('GET', `/app/${app}/msg`))).data).toHaveLength(50);
});

describe('idempotency', () => {
  const keyed = (key = unique('key')) => ({ 'idempotency-key': key });

  test('30 racing repeats have one effect and one answer', async () => {
    const [name, headers] = [unique('Racer'), keyed()];
    const answers = await Promise.all(Array.from({ length: 30 }, () => api('POST', '/app', { name }, headers)));
    expect([...new Set(answers.map(({ status, text }) => status + text))]).toEqual([`201${answers[0].text}`]);
    expect((await api('POST', '/app/', { name }, headers)).text).toBe(answers[0].text);
    expect((await ok(api('GET', `/app?search=${name}`))).data).toHaveLength(1);
    expect((await api('POST', '/app', { name: 'Other' }, headers)).status).toBe(409);
  });

  test('a key belongs to one caller and path, keeps only successes, and lapses after a day', async () => {
    const headers = keyed();
    const create = async (more = {}) => (await ok(api('POST', '/app', { name: 'Acme' }, { ...headers, ...more }))).id;
    await refusedAt(api('POST', '/app', {}, headers));
    const first = await create();
    expect(await create(bearer((await newApiKey(hookwell, 'full')).token))).not.toBe(first);
    expect((await api('POST', '/event-type', { name: unique('type') }, headers)).status).toBe(201);
    expect(await create()).toBe(first);
    await hookwell.sql(`update hookwell.idempotency_key set created_at = now() - interval '25 hours'`);
    expect(await create()).not.toBe(first);
  });

  test('a repeated test event is sent once, and kept answers are encrypted', async () => {
    const receiver = await useReceiver();
    const app = await newSubscriber(hookwell);
    const endpoint = `${app}/endpoint/${(await ok(api('POST', `${app}/endpoint`, { url: receiver.url }))).id}`;
    const headers = keyed();
    const twice = async (path) => [await ok(api('POST', path, {}, headers)), await ok(api('POST', path, {}, headers))];
    await twice(`${endpoint}/send-example`);
    expect(receiver.requests).toHaveLength(1);

    const secret = await twice(`${endpoint}/secret/rotate`);
    expect(secret).toEqual(Array(2).fill(await ok(api('GET', `${endpoint}/secret`))));
    const kept = JSON.stringify(await hookwell.sql('select sealed_answer from hookwell.idempotency_key'));
    expect(kept).not.toContain(secret[0].key);
  });
});

test('a fault answers JSON with its request id, and an outage 503 until it ends', async () => {
  await hookwell.sql('alter table hookwell.event_type rename to away');
  const fault = await api('GET', '/event-type');
  await hookwell.sql('alter table hookwell.away rename to event_type');
  const requestId = fault.headers.get('x-request-id');
  expect(fault).toMatchObject({ status: 500, body: { code: 'internal', detail: expect.stringContaining(requestId) } });
  await until('the log line', () => new RegExp(`${requestId}.*An API call failed`).test(hookwell.output()));

  const database = new URL(hookwell.env.DATABASE_URL).pathname.slice(1);
  const admin = (text) => query(new URL('/postgres', hookwell.env.DATABASE_URL).href, text);
  await admin(`alter database "${database}" allow_connections false`);
  await admin(`select pg_terminate_backend(pid, 30000) from pg_stat_activity where datname = '${database}'`);
  for (const [method, path, body] of [
    ['GET', '/health'],
    ['GET', '/app'],
    ['POST', '/app', { name: 'Acme' }],
  ]) {
    const { status, headers, text } = await api(method, path, body);
    expect([status, headers.get('retry-after')], `${method} ${path}: ${text}`).toEqual([503, '1']);
  }
  await admin(`alter database "${database}" allow_connections true`);
  await until('health', async () => (await api('GET', '/health')).status === 200);
});
