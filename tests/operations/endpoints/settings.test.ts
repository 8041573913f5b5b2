import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../../support/receiver';
import { MASK, refusal, withServer } from './fixture';

const setUp = withServer();

const withLogin = (url: string, login: string) => url.replace('://', `://${login}@`);
const basic = (login: string) => `Basic ${Buffer.from(login).toString('base64')}`;

test('a URL is saved trimmed and normalised, with its port and query unchanged', async () => {
  // Disabled, so that nothing is ever sent to these hosts.
  const { call } = await setUp({ disabled: true });
  const saved = async (url) => (await call('PATCH', '', { url })).body.url;
  expect(await saved(' HTTPS://Hooks.Example.com/In\n')).toBe('https://hooks.example.com/In');
  expect(await saved('https://my_host.example.com:8443?k=a%2Fb&k=2')).toBe(
    'https://my_host.example.com:8443/?k=a%2Fb&k=2',
  );
  expect(await saved('https://bücher.example.com')).toBe('https://xn--bcher-kva.example.com/');
  expect(refusal(await call('PATCH', '', { url: 'example.com/in' }))).toMatch(/^url: .*https:\/\//);
});

test('credentials are sent, never shown or stored in the clear, and survive being saved back masked', async () => {
  const { hookwell, receiver, endpoint, call, deliver } = await setUp((url) => ({
    url: withLogin(url, 'ops:p%40ss-word'),
    headers: { ' X-Api-Key ': ' key-4711 ' },
  }));
  expect(endpoint.url).toBe(withLogin(receiver.url, `ops:${MASK}`));
  const { body: read } = await call('GET', '/headers');
  expect(read).toEqual({ headers: { 'x-api-key': MASK }, sensitive: ['x-api-key'] });

  expect((await call('PUT', '', { url: `${endpoint.url}moved` })).status).toBe(200);
  expect((await call('PUT', '/headers', { headers: read.headers })).status).toBe(204);
  expect(await deliver()).toMatchObject({
    path: '/moved',
    headers: { authorization: basic('ops:p@ss-word'), 'x-api-key': 'key-4711' },
  });
  const stored = await hookwell.sql(
    'select e::text from hookwell.endpoint e union all select a::text from hookwell.audit_entry a',
  );
  expect(JSON.stringify(stored)).toContain(endpoint.id);
  expect(JSON.stringify(stored)).not.toMatch(/ss-word|key-4711/);
});

test('a user name without a password is a token, and is masked', async () => {
  const { receiver, endpoint, call, deliver } = await setUp((url) => ({ url: withLogin(url, 'token-1') }));
  expect(endpoint.url).toBe(withLogin(receiver.url, MASK));
  await call('PATCH', '', { url: endpoint.url });
  expect((await deliver()).headers.authorization).toBe(basic('token-1:'));
  expect(refusal(await call('PATCH', '', { url: withLogin(receiver.url, `${MASK}:x`) }))).toMatch(
    /^url: Enter the real/,
  );
});

test('stored credentials do not follow an endpoint to another origin', async () => {
  const { call, publish } = await setUp({
    basicAuth: { username: 'ops', password: 'a:b@c' },
    headers: { 'x-key': '1' },
  });
  const other = await startReceiver();
  onTestFinished(() => other.stop());
  const move = (body) => call('PATCH', '', { url: other.url, ...body });

  expect(refusal(await move({}))).toMatch(/^headers: .*another origin.*x-key/);
  expect(refusal(await move({ headers: { 'X-Key': MASK } }))).toMatch(/^headers: .*another origin/);
  expect(refusal(await move({ headers: {}, url: withLogin(other.url, `ops:${MASK}`) }))).toMatch(/^url: .*origin/);
  expect(refusal(await move({ headers: {}, basicAuth: { username: 'ops', password: MASK } }))).toMatch(/origin/);

  expect((await move({ headers: { 'x-key': '2' } })).status).toBe(200);
  await publish();
  const [{ headers }] = await other.waitFor();
  expect([headers['x-key'], headers.authorization]).toEqual(['2', undefined]);
});

test('patching headers changes only those named, in any letter case', async () => {
  const { call, deliver } = await setUp({ headers: { AUTHORIZATION: 'Bearer 1', 'X-A': 'a', 'X-B': 'b', 'X-C': 'c' } });
  await call('PATCH', '/headers', { headers: { 'x-A': 'new', 'X-C': null }, deleteHeaders: ['X-b'] });
  const { headers } = await deliver();
  expect(['authorization', 'x-a', 'x-b', 'x-c'].map((name) => headers[name])).toEqual([
    'Bearer 1',
    'new',
    undefined,
    undefined,
  ]);
});

test('a bad setting is refused by name', async () => {
  const { create, receiver } = await setUp();
  const cases = [
    [{ headers: { 'Webhook-Id': 'x' } }, /^headers: Webhook-Id is reserved/],
    [{ headers: { Host: 'x' } }, /^headers: Host is reserved/],
    [{ headers: { 'X-A': 'one\r\nX-B: two' } }, /^headers: The value of X-A is invalid/],
    [{ headers: { 'X A': 'x' } }, /^headers: "X A" is not a valid header name/],
    [{ headers: { 'X-A': '1', 'x-a': '2' } }, /^headers: x-a is set twice/],
    [{ headers: { 'X-A': MASK } }, /^headers: Enter the real value of x-a/],
    [{ headers: { 'X-A': 'x'.repeat(9000) } }, /^headers: .*8192/],
    [{ signatureScheme: 'github', headers: { 'X-GitHub-Event': 'x' } }, /^headers: x-github-event is reserved by/],
    [{ url: withLogin(receiver.url, 'a:b'), headers: { Authorization: 'x' } }, /^headers: .*cannot both/],
    [{ signatureScheme: 'custom' }, /^customSignature: /],
    [{ signatureScheme: 'custom', customSignature: { header: 'X-S', signed: '{id}' } }, /^customSignature.signed: /],
    [{ customSignature: { header: 'X-S', signed: '{body}' } }, /^customSignature: .*signatureScheme/],
    [{ secret: 'short' }, /^secret: .*whsec_/],
    [{ description: 'a\0b' }, /^description: .*NUL/],
    [{ timeoutSeconds: 121 }, /^timeoutSeconds: .*120/],
    [{ retrySchedule: '5,10' }, /^retrySchedule: /],
    [{ payloadFilter: { name: { $regex: 'a+' } } }, /^payloadFilter: \$regex is not supported/],
    [{ payloadFilter: '{"a":' }, /^payloadFilter: This is not JSON/],
    [{ eventTypes: ['invoice paid'] }, /^eventTypes.0: /],
  ] as const;
  for (const [body, expected] of cases) expect(refusal(await create(body))).toMatch(expected);
});

test('racing creates stop at 100 endpoints, and deleting frees a place, the uid and the credentials', async () => {
  const { hookwell, endpoint, create, call } = await setUp({ uid: 'main', headers: { 'x-key': 'k'.repeat(500) } });
  expect((await create({ uid: 'main' })).status).toBe(409);
  const answers = await Promise.all(Array.from({ length: 105 }, () => create({})));
  expect(answers.filter(({ status }) => status === 201)).toHaveLength(99);
  expect(answers.find(({ status }) => status !== 201).text).toContain('at most 100 endpoints');

  expect((await call('DELETE')).status).toBe(204);
  expect((await call('GET')).status).toBe(404);
  expect((await create({ uid: 'main' })).status).toBe(201);
  const [{ length }] = await hookwell.sql('select length(sealed_credentials) from hookwell.endpoint where id = $1', [
    endpoint.id,
  ]);
  expect(length).toBeLessThan(150);
});

test('a test event carries the example byte for byte, also to a disabled endpoint, and spares its health', async () => {
  const { hookwell, receiver, call } = await setUp({ disabled: true });
  const example = '{"ledger":9007199254740993, "fee":1.50}';
  await hookwell.api('POST', '/event-type', {
    name: 'ledger.closed',
    description: '',
    schemas: { 1: { examples: [{ n: 1 }] } },
  });
  await hookwell.sql(`update hookwell.event_type set example = $1 where name = 'ledger.closed'`, [example]);
  const send = (body) => call('POST', '/send-example', body);

  receiver.respondWith(500);
  await send({ eventType: 'ledger.closed' });
  await send({ eventType: 'ledger.closed', exampleIndex: 1 });
  await send({ eventType: 'never.listed' });
  const [own, inSchema, fallback] = (await receiver.waitFor(3)).map(({ body }) => String(body));
  expect([own, inSchema]).toEqual([example, '{"n":1}']);
  expect(JSON.parse(fallback)).toMatchObject({ type: 'never.listed', test: true });
  expect(refusal(await send({ eventType: 'ledger.closed', exampleIndex: 2 }))).toMatch(/^exampleIndex: .*0 to 1/);
  expect((await call('GET')).body).toMatchObject({ disabled: true, failingSince: null });
});
