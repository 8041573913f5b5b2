import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { cli, forTest, startCli } from './command';

test("listen is a subscriber's endpoint until it stops, and verifies what arrives", async () => {
  const hookwell = await forTest(startHookwell());
  const listen = (scheme) => startCli(['listen', 'acme', '--port=0', '--scheme', scheme], /Listening/, hookwell.env);
  const listeners = [await listen('standard'), ...(await Promise.all(['ed25519', 'twilio'].map(listen)))];
  const { json } = await cli(['publish', 'acme', 'invoice.paid', '{"fee":1.50}', '--json'], { env: hookwell.env });

  for (const listener of listeners) {
    await expect
      .poll(listener.output)
      .toContain(`invoice.paid  ${json.id}  verified, answered 200\n{\n  "fee": 1.50\n}`);
    expect(await listener.kill('SIGINT')).toBe(0);
  }
  expect((await hookwell.api('GET', '/app/acme/endpoint')).body.data).toEqual([]);
});

test('listen refuses a wrong signature, answers with --status, and prints no control character', async () => {
  const secret = `whsec_${btoa('a secret of 24 or more bytes')}`;
  const listener = await startCli(['listen', '--port=0', '--secret', secret, '--status=503'], /Ctrl-C/);
  const [url] = /http:\S+\//.exec(listener.output());
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(Math.floor(Date.now() / 1000)),
  };
  const signature = new Webhook(secret).sign('msg_1', new Date(headers['webhook-timestamp'] * 1000), '{}');
  const send = async (body) =>
    (await fetch(url, { method: 'POST', body, headers: { ...headers, 'webhook-signature': signature } })).status;

  expect([await send('{}'), await send('\x1b[2J')]).toEqual([503, 401]);
  await expect.poll(listener.output).toMatch(/NOT VERIFIED, answered 401\n.*does not match.*\n\\u001b\[2J/);
});
