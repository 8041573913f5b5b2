import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LenientReader } from '@/lib/outbound/lenient-reader';
import { until } from '../support/until';
import { authority, rawServer, tempFile, testClient, testReceiver } from './fixtures';
import { startProxy } from './tinyproxy';

const { ca, issue } = authority();
const certificate = issue('IP:127.0.0.1');
const hostsFile = tempFile('127.0.0.1 proxy.test');

const BODY = 'content-length: 2\r\n\r\nok';
const CHUNKS = '\r\n1\r\no\r\n1;x=y\r\nk\r\n0\r\n\r\n';
const cookies = (count) => `set-cookie: a=${'b'.repeat(1000)}\r\n`.repeat(count);

/** Each has the body `ok`, and `#` for its status. */
const ANSWERS = {
  '100 Continue': `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 # X\r\n${BODY}`,
  'several 1xx': `HTTP/1.1 103 Hints\r\ncontent-length: 9\r\n\r\nHTTP/1.1 100 \r\n\r\nHTTP/1.1 # X\r\n${BODY}`,
  'a control byte in a cookie': `HTTP/1.1 # X\r\nset-cookie: a=\x01\x7f\r\n${BODY}`,
  '20 KB of cookies': `HTTP/1.1 # X\r\n${cookies(20)}${BODY}`,
  '250 KB of cookies': `HTTP/1.1 # X\r\n${cookies(250)}${BODY}`,
  'a length and chunks': `HTTP/1.1 # X\r\ncontent-length: 50\r\ntransfer-encoding: chunked\r\n${CHUNKS}`,
  'chunks and a length': `HTTP/1.1 # X\r\ntransfer-encoding: chunked\r\ncontent-length: 2\r\n${CHUNKS}`,
  'two lengths': `HTTP/1.1 # X\r\ncontent-length: 2\r\n${BODY}`,
  'bare line feeds': 'HTTP/1.1 # X\ncontent-length: 2\n\nok',
  'a space in a name': `HTTP/1.1 # X\r\nx powered by : y\r\n${BODY}`,
  'a line without a colon': `HTTP/1.1 # X\r\nWarning in line 3\r\n${BODY}`,
  'two spaces before the status': `HTTP/1.1  # X\r\n${BODY}`,
  'HTTP/2 as text': `HTTP/2 #\r\n${BODY}`,
};

/** Writes to the socket past Node's server, and leaves it open. */
const raw = (answer) => (_request, response) => void response.socket.write(answer, 'latin1');

describe.each([
  ['http', undefined, false],
  ['https', certificate, false],
  ['http through the proxy', undefined, true],
  ['https through the proxy', certificate, true],
])('%s', (_name, tls, proxied) => {
  test('an unusual answer is judged by its status, and its connection is not used again', async () => {
    const { post } = testClient({ ca, hostsFile, proxy: proxied ? (await startProxy()).url : undefined });
    for (const [name, answer] of Object.entries(ANSWERS)) {
      const receiver = await testReceiver(200, { tls });
      await post(receiver.url);
      for (const [statusCode, cause] of [
        [200, null],
        [503, 'unavailable'],
      ]) {
        receiver.respondWith(raw(answer.replace('#', String(statusCode))));
        expect(await post(receiver.url), name).toMatchObject({ statusCode, cause, body: Buffer.from('ok') });
        await until('the socket to close', () => receiver.openSockets() === 0);
      }
      expect([receiver.requests.length, receiver.connections()], name).toEqual([3, 2]);
    }
  });
});

test.each(Object.entries(ANSWERS))('%s reads the same a byte at a time', (_name, answer) => {
  let body = '';
  const reader = new LenientReader((data) => (body += data));
  for (const byte of Buffer.from(answer.replace('#', '202'), 'latin1')) reader.read(Buffer.of(byte));
  expect([reader.statusCode, body, reader.done]).toEqual([202, 'ok', true]);
});

test('a large request is written to its end after a 100 Continue, and the status is waited for', async () => {
  const body = Buffer.alloc(8 * 2 ** 20, 'x');
  const server = await rawServer((socket) => {
    socket.write('HTTP/1.1 100 Continue\r\n\r\n');
    socket.on('data', (chunk) => chunk.includes('!') && socket.write('HTTP/1.1 204 No Content\r\n\r\n'));
  });
  const outcome = await testClient().post(`http://${server.host}/`, { body: body.fill('!', body.length - 1) });
  expect(outcome).toMatchObject({ statusCode: 204, cause: null });
});

test.each([
  ['HTTP/1.1 200 OK\r\n', { statusCode: 200, cause: null }],
  ['HTTP/1.1 200 OK\r\nx: \x01\r\n\r\nto the end', { statusCode: 200, body: Buffer.from('to the end') }],
  ['HTTP/1.1 200 OK\r\ncontent-length: many\r\n\r\n', { statusCode: 200, cause: null }],
  ['HTTP/1.1 429 No\r\nx: \x01\r\nRetry-After: 7\r\n\r\n', { cause: 'rate_limited', retryAfterMs: 7000 }],
  ['HTTP/1.1 302 Found\nLocation: /new\n\n', { cause: 'redirect', detail: '/new' }],
  ['HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n', { statusCode: 101, cause: 'bad_response' }],
  ['HTTP/1.1 100 Continue\r\n\r\n', { statusCode: 0, cause: 'reset' }],
  ['HTTP/1.1 2000 OK\r\n\r\n', { statusCode: 0, cause: 'bad_response' }],
])('%j and a close', async (answer, outcome) => {
  const server = await rawServer((socket) => socket.end(answer));
  expect(await testClient().post(`http://${server.host}/`)).toMatchObject(outcome);
});

test.each([
  ['1xx responses', '', 'HTTP/1.1 103 Hints\r\n\r\n', { statusCode: 0, cause: 'bad_response' }],
  ['headers', 'HTTP/1.1 200 OK\r\n', 'x: y\r\n', { statusCode: 200, cause: null }],
  ['body', 'HTTP/1.1 200 OK\n\n', 'x', { statusCode: 200, body: Buffer.alloc(4096, 'x') }],
  ['noise', '', '?', { statusCode: 0, cause: 'bad_response' }],
])('endless %s: the reading stops', async (_name, start, repeated, outcome) => {
  const server = await rawServer((socket) => {
    const pour = () => void (socket.write(repeated.repeat(10_000)) && setImmediate(pour));
    socket.on('drain', pour).write(start);
    pour();
  });
  expect(await testClient().post(`http://${server.host}/`)).toMatchObject(outcome);
});

test('what a receiver says on an idle connection is no answer to the next request', async () => {
  let socket;
  const receiver = await testReceiver((_request, response) => ((socket = response.socket), 500));
  const { post } = testClient();
  await post(receiver.url);
  socket.write('HTTP/1.1 200 OK\n\n');
  await until('the socket to close', () => receiver.openSockets() === 0);
  expect(await post(receiver.url)).toMatchObject({ statusCode: 500 });
});

const brotli = (text) =>
  brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 5 } });

describe.each([
  ['gzip', gzipSync],
  ['X-Gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['br', brotli],
])('an error body in %s', (encoding, compress) => {
  async function shown(body) {
    const receiver = await testReceiver({ status: 500, headers: { 'content-encoding': encoding }, body });
    return String((await testClient().post(receiver.url)).body);
  }

  test('is shown as text', async () => {
    const text = '<html><head><title>Internal Server Error</title></head><body>Grüße from the database</body></html>';
    expect(await shown(compress(text))).toBe(text);
  });

  test('gives its first 4 KiB, however much it holds and though it is cut short', async () => {
    expect(await shown(compress(Buffer.alloc(20 * 2 ** 20, 'x')))).toBe('x'.repeat(4096));
    const long = Array.from({ length: 20_000 }, (_, n) => `line ${(n * 7919) % 10_007}\n`).join('');
    expect(await shown(compress(long))).toBe(long.slice(0, 4096));
  });

  test('is shown as it came if it is not compressed after all', async () => {
    expect(await shown('Not found')).toBe('Not found');
  });
});
