import { randomBytes } from 'node:crypto';
import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { refusal, withServer } from './fixture';

const setUp = withServer();

function verifies({ body, headers }, key: string, options?) {
  try {
    new Webhook(key, options).verify(body, headers);
    return true;
  } catch {
    return false;
  }
}

async function withSecrets(fields = {}) {
  const context = await setUp(fields);
  const { call, deliver } = context;
  return {
    ...context,
    reveal: async () => (await call('GET', '/secret')).body.key,
    rotate: async (body = {}) => (await call('POST', '/secret/rotate', body)).body.key,
    /** Which of these keys verify a new delivery. */
    async signers(...keys: string[]) {
      const request = await deliver();
      return keys.map((key) => verifies(request, key));
    },
  };
}

test('each old secret has its own end, a lapsed one never signs again, and 0 revokes them all', async () => {
  const { reveal, rotate, signers } = await withSecrets();
  const first = await reveal();
  const second = await rotate({ gracePeriodSeconds: 1 });
  await expect.poll(() => signers(first, second), { interval: 400 }).toEqual([false, true]);

  const third = await rotate();
  const fourth = await rotate({ gracePeriodSeconds: 1 });
  await expect.poll(() => signers(first, second, third, fourth), { interval: 400 }).toEqual([false, true, false, true]);

  const fifth = await rotate({ gracePeriodSeconds: 0 });
  expect(await signers(second, fourth, fifth)).toEqual([false, false, true]);
  expect(await reveal()).toBe(fifth);
});

test('racing rotations and edits lose no secret, and the number of old ones is bounded', async () => {
  const { call, reveal, rotate, signers } = await withSecrets();
  const first = await reveal();
  const keys = await Promise.all(
    Array.from({ length: 10 }, async (_, n) => (await Promise.all([rotate(), call('PATCH', '', { uid: `n${n}` })]))[0]),
  );
  expect(await signers(first, ...keys)).toEqual(Array(11).fill(true));
  expect(refusal(await call('POST', '/secret/rotate', {}))).toMatch(/10 old secrets are still live/);

  await call('DELETE', '/secret/old');
  const current = await reveal();
  expect(await signers(first, ...keys)).toEqual([first, ...keys].map((key) => key === current));
});

test('an imported secret is taken as it was pasted, and importing it twice changes nothing', async () => {
  const { call, rotate, deliver, signers } = await withSecrets();
  const bare = randomBytes(32).toString('base64');
  expect(await rotate({ key: ` ${bare}\n`, gracePeriodSeconds: 0 })).toBe(`whsec_${bare}`);
  await rotate({ key: `whsec_${bare}` });
  expect(await signers(bare)).toEqual([true]);
  expect((await deliver()).headers['webhook-signature']).not.toContain(' ');
  expect(refusal(await call('POST', '/secret/rotate', { key: 'hunter2' }))).toMatch(/^key: (?!.*hunter2)/);
});

test.each([40, 64, 96])('a change of scheme keeps a secret of %i characters where it suits', async (length) => {
  const hex = randomBytes(length / 2).toString('hex');
  const { call, reveal, deliver, signers } = await withSecrets({
    signatureScheme: 'simple',
    secret: hex,
  });
  const changeTo = async (signatureScheme) => {
    expect((await call('PATCH', '', { signatureScheme })).status).toBe(200);
    return [await reveal(), await deliver()];
  };

  const [text, asGitHub] = await changeTo('github');
  expect(text).toBe(hex);
  expect(await verifyGitHub(text, String(asGitHub.body), asGitHub.headers['x-hub-signature-256'])).toBe(true);

  const [standard, overlapping] = await changeTo('standard');
  expect([verifies(overlapping, standard), verifies(overlapping, text, { format: 'raw' })]).toEqual([true, true]);

  const [publicKey, asymmetric] = await changeTo('ed25519');
  expect(publicKey).toMatch(/^whpk_/);
  expect(asymmetric.headers['webhook-signature']).toMatch(/^v1a,\S+ v2a,\S+$/);

  const [fresh] = await changeTo('standard');
  expect(await signers(fresh, standard)).toEqual([true, false]);
});

test('a link reaches the secret only as far as it was granted, and each reveal is audited', async () => {
  const { hookwell, endpoint, call, linkWith, reveal } = await withSecrets();
  const before = await reveal();
  const [tester, reader] = [await linkWith(['CreateAttempts']), await linkWith(['ViewEndpointSecret'])];
  const writes = [
    ['POST', '/secret/rotate', {}],
    ['DELETE', '/secret/old'],
    ['PATCH', '', { secret: randomBytes(32).toString('base64') }],
    ['PATCH', '', { signatureScheme: 'ed25519' }],
  ] as const;
  for (const [method, path, body] of writes) expect((await call(method, path, body, reader)).status).toBe(403);
  expect((await call('GET', '/secret', undefined, tester)).status).toBe(403);
  expect((await call('GET', '/secret', undefined, reader)).body.key).toBe(before);

  const reveals = `select from hookwell.audit_entry where action = 'secret.revealed' and target_id = $1`;
  expect(await hookwell.sql(reveals, [endpoint.id])).toHaveLength(2);
});
