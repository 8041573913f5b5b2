import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';
import { cli, forTest, jsonLines } from './command';

const hookwell = await startHookwell();
afterAll(hookwell.stop);

const publish = (args, options) => cli(['publish', ...args], { env: hookwell.env, ...options });
const publishFile = (content, ...args) =>
  publish(['--file', 'events.jsonl', '--json', ...args], { files: { 'events.jsonl': content } });

async function subscriber(uid, url?) {
  const { id } = (await hookwell.api('POST', '/app', { name: uid, uid })).body;
  if (url) await hookwell.api('POST', `/app/${uid}/endpoint`, { url });
  const stored = `select convert_from(payload, 'utf8') as text from hookwell.event where subscriber_id = $1 order by id`;
  return async () => (await hookwell.sql(stored, [id])).map(({ text }) => text);
}

const EXACT = '{ "ledger":9007199254740993, "fee":1.50,"10":2,"2":3,"note":"Grüße 🦊 \u2028 x\\u0000y" }';

test('a payload arrives byte for byte from an argument, a file, standard input and a line', async () => {
  const receiver = await forTest(startReceiver());
  await subscriber('exact', receiver.url);
  const [first, ...others] = await Promise.all([
    publish(['exact', 'paid', EXACT, '--json', '--event-id', 'one', '--tag', 'a', '--tag', 'b']),
    publish(['exact', 'paid', '@payload.json'], { files: { 'payload.json': `\ufeff${EXACT}\r\n` } }),
    publish(['exact', 'paid', '-'], { input: EXACT }),
    publish(['--file', '-'], { input: `{"app":"exact","eventType":"paid","payload":${EXACT}}` }),
  ]);
  expect(first.json).toMatchObject({ eventId: 'one', tags: ['a', 'b'], endpointCount: 1 });
  expect(others.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect((await receiver.waitFor(4)).map(({ body }) => body.toString())).toEqual(Array(4).fill(EXACT));
});

test.each([
  [['nobody', 'paid', '{}'], 1, 'Subscriber not found'],
  [['nobody', 'two words', '{}'], 1, 'eventType: Use 1 to 256'],
  [['nobody', 'paid', '{},"tags":["x"]'], 1, 'payload: It is not valid JSON'],
  [['nobody', 'paid', '{}', '--key', 'not the key'], 1, 'unknown, revoked or expired'],
  [['--file', 'missing.jsonl'], 1, 'missing.jsonl'],
  [['nobody', 'paid'], 2, 'give a subscriber, an event type and a payload'],
])('publish %j exits with %i', async (args, code, message) => {
  const result = await publish([...args, '--json']);
  expect(result.code).toBe(code);
  expect(result.stderr).toContain(message);
  expect(result.json.error).toContain(message);
});

test('a second run sends only the fixed lines, however much later, and equal lines are separate events', async () => {
  const stored = await subscriber('again');
  const line = (n, app = 'again') => `{"app":"${app}","eventType":"paid","payload":{"n":${n}}}`;
  const own = (n) => `{"app":"again","eventType":"paid","eventId":"own","payload":{"n":${n}}}`;

  const first = await publishFile([line(1), line(1), '', line('2,'), line(3, 'typo'), own(4), own(5)].join('\n'));
  expect(first.code).toBe(1);
  expect(first.json).toEqual({
    published: 3,
    alreadyPublished: 0,
    unmatched: 3,
    failed: [
      { line: 4, error: expect.stringContaining('not valid JSON') },
      { line: 5, error: 'Subscriber not found.' },
      { line: 7, error: expect.stringContaining('Line 6 has the same one') },
    ],
  });

  await hookwell.sql('delete from hookwell.idempotency_key');
  const fixed = `\ufeff${[line(2), line(1), ` ${line(1)}\t`, line(3), own(4), '  ', line(1)].join('\r\n')}\r\n`;
  expect(await publishFile(fixed)).toMatchObject({ code: 0, json: { published: 3, alreadyPublished: 3 } });
  expect((await stored()).map((text) => JSON.parse(text).n)).toEqual([1, 1, 4, 2, 3, 1]);

  expect((await publishFile(line(1), '--name', 'another')).json.published).toBe(1);
});

test('a file of several batches keeps its order, and a line that is too long or not UTF-8 harms no other', async () => {
  const stored = await subscriber('large');
  const event = (payload) => ({ app: 'large', eventType: 'paid', payload });
  const payloads = Array.from({ length: 2100 }, (_, n) => ({ n, text: 'é'.repeat(n < 20 ? 450_000 : 20) }));
  const { json } = await publishFile(
    Buffer.concat([
      Buffer.from(jsonLines([event({ text: 'x'.repeat(4_000_000) })])),
      Buffer.from(jsonLines([event({ text: 'é' })]), 'latin1'),
      Buffer.from(jsonLines([...payloads.map(event), []]).replaceAll('\n', '\r\n')),
    ]),
  );
  expect(json.failed).toEqual([
    { line: 1, error: 'This is longer than 3 MiB.' },
    { line: 2, error: expect.stringContaining('not UTF-8') },
    { line: 2103, error: expect.stringContaining('one JSON object') },
  ]);
  expect((await stored()).join() === payloads.map((payload) => JSON.stringify(payload)).join()).toBe(true);
});

test('an indented array is refused once, and an empty file is called so', async () => {
  expect((await publishFile(JSON.stringify([{ app: 'a' }], null, 2))).json.error).toContain('is a JSON array');
  expect((await publishFile('\n')).stderr).toContain('events.jsonl is empty');
});

test('a lost answer is tried again without a second event, and a redirect is not followed', async () => {
  const stored = await subscriber('lossy');
  const proxy = await forTest(
    startReceiver(async ({ path, body, headers }, _response, count) => {
      const answer = await hookwell.api('POST', path, body, { 'idempotency-key': headers['idempotency-key'] });
      return count === 1 ? 'reset' : { status: answer.status, body: answer.text };
    }),
  );
  expect((await publish(['lossy', 'paid', '{}', '--url', proxy.url])).code).toBe(0);
  expect([proxy.requests.length, await stored()]).toEqual([2, ['{}']]);

  proxy.respondWith({ status: 307, headers: { location: '/elsewhere' } });
  const { code, json } = await publishFile('{"app":"lossy","eventType":"paid","payload":{}}', '--url', proxy.url);
  expect([code, proxy.requests.length]).toEqual([1, 3]);
  expect(json.error).toMatch(/answered 307.*\nStopped at line 1/);
});
