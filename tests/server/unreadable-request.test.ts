import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { hookwellForTest } from '../support/scene';

test('a request that is not valid HTTP is refused with the reason, and its header by name', async () => {
  const hookwell = await hookwellForTest();
  async function send(header) {
    const socket = connect(Number(hookwell.env.PORT), '127.0.0.1');
    socket.write(`POST /api/v1/app HTTP/1.1\r\nHost: hooks.test\r\n${header}\r\nContent-Length: 2\r\n\r\n{}`);
    const [head, body] = (await text(socket)).split('\r\n\r\n');
    return { status: Number(head.split(' ')[1]), ...JSON.parse(body) };
  }

  for (const value of ['first\0second', '\0', 'last\0', 'bell\x07']) {
    expect(await send(`Idempotency-Key: ${value}`)).toEqual({
      status: 400,
      code: 'bad_request',
      detail: 'The idempotency-key header holds a NUL or another control character.',
    });
  }
  expect(await send('No colon')).toMatchObject({ status: 400, detail: expect.stringContaining('not valid HTTP') });
  expect(await send(`Cookie: ${'a'.repeat(17_000)}`)).toMatchObject({ status: 431, code: 'too_large' });
  expect((await hookwell.api('GET', '/app')).body.data).toEqual([]);
});
