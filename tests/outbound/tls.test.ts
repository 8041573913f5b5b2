import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { authority, tempFile, testClient, testReceiver } from './fixtures';

const { ca, caFile, issue } = authority();
const valid = issue('DNS:hooks.test,IP:127.0.0.1');
const hostsFile = tempFile('127.0.0.1 hooks.test other.test');

test('a valid certificate is accepted, and the server is told its name', async () => {
  const tls = { ...valid };
  const receiver = await testReceiver((_request, response) => ({ body: response.socket.servername || '' }), { tls });
  const { post } = testClient({ ca, hostsFile });
  for (const host of ['hooks.test', 'hooks.test', 'hooks.test.']) {
    const outcome = await post(`https://${host}:${receiver.port}/`);
    expect(outcome).toMatchObject({ cause: null, body: Buffer.from('hooks.test') });
  }
  expect(receiver.connections()).toBe(2);
  expect(await post(receiver.url)).toMatchObject({ cause: null });
});

test.each([
  ['tls_expired', issue('DNS:hooks.test', { expired: true })],
  ['tls_wrong_name', issue('DNS:other.test,IP:127.0.0.1')],
  ['tls_untrusted', authority().issue('DNS:hooks.test')],
  ['tls_handshake', { ...valid, requestCert: true, maxVersion: 'TLSv1.2' }],
  ['tls_handshake', undefined],
])('fault %# is %s every time, and nothing is sent', async (cause, tls) => {
  const receiver = await testReceiver(200, { tls });
  const { post } = testClient({ ca, hostsFile });
  for (let round = 0; round < 2; round++) {
    expect(await post(`https://hooks.test:${receiver.port}/`)).toMatchObject({ statusCode: 0, cause });
  }
  expect(receiver.requests).toEqual([]);
});

test('a session made under one name does not vouch for another', async () => {
  const { port } = await testReceiver(200, { tls: valid });
  const { post } = testClient({ ca, hostsFile });
  expect(await post(`https://hooks.test:${port}/`)).toMatchObject({ cause: null });
  expect(await post(`https://other.test:${port}/`)).toMatchObject({ cause: 'tls_wrong_name' });
});

test('NODE_EXTRA_CA_CERTS is honoured', async () => {
  const { url } = await testReceiver(200, { tls: valid });
  const contents = `
    import { createClient } from './lib/outbound/client';
    const client = createClient({ allowedSubnets: ['127.0.0.1/32'], allowHttp: false });
    const { cause } = await client.post({ url: '${url}', headers: [], body: Buffer.from('{}'), timeoutMs: 60000 });
    await client.close();
    console.log(cause);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const args = ['--input-type=module', '--eval', outputFiles[0].text];
  const causeWith = async (env) => (await promisify(execFile)(process.execPath, args, { env })).stdout.trim();
  expect(await causeWith({})).toBe('tls_untrusted');
  expect(await causeWith({ NODE_EXTRA_CA_CERTS: caFile })).toBe('null');
});
