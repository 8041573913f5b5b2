import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import { expect, onTestFinished, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { db } from '@/lib/db/client';
import { checkSignature } from '@/lib/operations/endpoints/check-signature';
import { createEndpoint } from '@/lib/operations/endpoints/create-endpoint';
import { deleteEndpoint } from '@/lib/operations/endpoints/delete-endpoint';
import { revealSecret } from '@/lib/operations/endpoints/reveal-secret';
import { revokeOldSecrets } from '@/lib/operations/endpoints/revoke-old-secrets';
import { rotateSecret } from '@/lib/operations/endpoints/rotate-secret';
import { sendTestEvent } from '@/lib/operations/endpoints/send-test-event';
import { updateEndpoint } from '@/lib/operations/endpoints/update-endpoint';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { openInProcess } from '../../support/in-process';
import { startReceiver } from '../../support/receiver';

await openInProcess({ ALLOWED_SUBNETS: 'loopback' });

async function setUp(fields = {}) {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { id: subscriber } = await createSubscriber(SYSTEM, { name: 'Acme' });
  const { id: endpoint } = await createEndpoint(SYSTEM, subscriber, { url: receiver.url, ...fields });
  const ref = { subscriber, endpoint };
  return {
    ref,
    first: (await revealSecret(SYSTEM, ref)).key,
    rotate: async (input = {}, options?) => (await rotateSecret(SYSTEM, ref, input, options)).key,
    update: (changes) => updateEndpoint(SYSTEM, ref, changes),
    async send() {
      await sendTestEvent(SYSTEM, ref);
      const { headers, body } = receiver.requests.at(-1);
      return { headers, body: String(body) };
    },
    check: ({ headers, body }, more = {}) =>
      checkSignature(SYSTEM, ref, { headers: JSON.stringify(headers), body, ...more }),
  };
}

const passesGitHub = (key, { body, headers }) => verifyGitHub(key, body, headers['x-hub-signature-256']);

test('a rotation to the current secret, however it is spelled, never passes for one', async () => {
  const { ref, first, rotate } = await setUp();
  for (const key of [first, first.slice('whsec_'.length), ` ${first.replace(/=$/, '')}\n`]) {
    const refusal = 'key: This is the current secret.';
    await expect(rotate({ key })).rejects.toThrow(refusal);
    await expect(rotate({ key, gracePeriodSeconds: 0 }, { repeatable: true })).rejects.toThrow(refusal);
    expect(await rotate({ key }, { repeatable: true })).toBe(first);
  }
  expect(await db().auditEntry.count({ where: { action: 'secret.rotated', targetId: ref.endpoint } })).toBe(0);
});

test.each([
  ['standard', 'new', false],
  ['stripe', 'new', false],
  ['simple', 'old', false],
  ['simple', 'new', true],
])('after a move from %s to GitHub’s scheme in a grace period, the %s secret signs', async (from, signer, imported) => {
  const { first, rotate, update, send } = await setUp({ signatureScheme: from });
  const second = await rotate();
  const moved = await update({ signatureScheme: 'github', ...(imported && { secret: second }) });
  expect(await passesGitHub(signer === 'new' ? second : first, await send())).toBe(true);
  expect(moved.oldSecretExpiries).toHaveLength(signer === 'new' ? 0 : 1);
  const logged = (action) => db().auditEntry.count({ where: { action, targetId: moved.id } });
  expect([await logged('secret.rotated'), await logged('secret.revoked')]).toEqual([1, signer === 'new' ? 1 : 0]);
});

test.each([
  ['a rotation without grace', ({ rotate }) => rotate({ gracePeriodSeconds: 0 })],
  ['a revocation', ({ rotate, ref }) => rotate().then(() => revokeOldSecrets(SYSTEM, ref))],
])('after %s, the checker knows the previous secret and its requests', async (_name, end) => {
  const context = await setUp();
  const { ref, first, update, send, check } = context;
  const old = await send();
  await end(context);
  await update({ headers: { 'x-token': 'the credentials are sealed anew' } });

  expect(await check(await send(), { receiverSecret: first })).toMatchObject({ reason: 'old_secret' });
  expect((await check(old)).message).toMatch(/in this endpoint’s log, but the secret that signed it ended/);
  expect(await check(old, { body: `${old.body}\n` })).toMatchObject({ reason: 'added_newline' });

  await deleteEndpoint(SYSTEM, ref);
  expect(await db().signingHistory.count({ where: { endpointId: ref.endpoint } })).toBe(0);
});

test('the log tells a request from before a move from one that lost a header', async () => {
  const { update, send, check } = await setUp();
  const old = await send();
  await update({ signatureScheme: 'github' });
  expect(await check(old)).toMatchObject({ verdict: 'invalid', reason: 'other_scheme' });

  const request = await send();
  delete request.headers['x-hub-signature-256'];
  expect((await check(request)).message).toMatch(/X-Hub-Signature-256 is missing.*It was sent/);
});

test('after a move to Ed25519, the checker says that a receiver on HMAC refuses the request', async () => {
  const { update, send, check } = await setUp({ signatureScheme: 'github', secret: 'a secret of plain text' });
  await update({ signatureScheme: 'ed25519' });
  const request = await send();
  const told = { reason: 'receiver_scheme', message: expect.stringContaining('left the GitHub scheme') };
  expect(await check(request)).toMatchObject({ ...told, verdict: 'warning' });
  expect(await check(request, { receiverSecret: 'a secret of plain text' })).toMatchObject({
    ...told,
    verdict: 'invalid',
  });
});
