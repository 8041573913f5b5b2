import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { diagnose } from '@/lib/signing/diagnose';
import { historyAfter, NO_HISTORY } from '@/lib/signing/history';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { ACME, NOW, PAYLOAD, SCHEME_CASES, signed } from './fixtures';

const MINUTE = 60_000;

/** An endpoint that changed a minute ago, with a request from before and one from after that. */
function changed(from, to) {
  const [before, after] = [signed({ ...from, now: NOW - 2 * MINUTE }), signed(to)];
  const history = historyAfter(NO_HISTORY, before.endpoint, after.endpoint, NOW - MINUTE);
  const checker =
    ({ request: { headers, body } }) =>
    (changes = {}) =>
      diagnose({ ...after.endpoint, history, headers: JSON.stringify(headers), body, now: NOW, ...changes });
  return { before, after, checkOld: checker(before), checkNew: checker(after) };
}

test.each([
  [{ scheme: 'standard' }, { scheme: 'github' }, /left the Standard Webhooks scheme.*no GitHub signature in X-Hub/],
  [{ scheme: 'stripe' }, { scheme: 'github' }, /left the Stripe scheme/],
  [{ scheme: 'custom', custom: ACME }, { scheme: 'slack' }, /left the Custom scheme/],
  [{ scheme: 'custom', custom: ACME }, { scheme: 'custom', custom: { ...ACME, signed: '{body}' } }, /was changed/],
  [{ scheme: 'custom', custom: ACME }, { scheme: 'custom', custom: { ...ACME, encoding: 'base64' } }, /was changed/],
])('a request from before a move is named so: %#', (from, to, message) => {
  const secret = generateSecret('standard');
  const { checkOld } = changed({ ...from, secret }, { ...to, secret });
  expect(checkOld()).toEqual({ verdict: 'invalid', reason: 'other_scheme', message: expect.stringMatching(message) });
});

test('without a history, a request that lacks the scheme’s header is still not called good', () => {
  const secret = generateSecret('standard');
  const { checkOld, checkNew } = changed({ secret }, { scheme: 'github', secret });
  expect(checkOld({ history: undefined })).toMatchObject({ verdict: 'warning', reason: 'missing_header' });
  expect(checkOld({ history: undefined }).message).toMatch(/X-Hub-Signature-256 is missing/);
  // The `standard` signature still goes along, so a receiver that missed this move loses nothing.
  expect(checkNew()).toMatchObject({ verdict: 'valid', message: expect.stringContaining('whole secret as text') });
});

test.each([generateSecret('standard'), 'a secret of plain text'])(
  'a receiver still on HMAC is told so: %#',
  (secret) => {
    const { after, checkOld, checkNew } = changed({ scheme: 'simple', secret }, { scheme: 'ed25519' });
    const told = { reason: 'receiver_scheme', message: expect.stringMatching(/still verifies an HMAC.*public key/) };
    const computedSignature = createHmac('sha256', secret).update(PAYLOAD).digest('base64');
    expect(checkNew()).toMatchObject({ ...told, verdict: 'warning' });
    expect(checkNew({ receiverSecret: secret })).toMatchObject({ ...told, verdict: 'invalid' });
    expect(checkNew({ computedSignature })).toMatchObject({ ...told, verdict: 'invalid' });
    expect(checkNew({ receiverSecret: after.options.secret }).verdict).toBe('valid');
    expect(checkNew({ now: NOW + 31 * 24 * 60 * MINUTE }).reason).toBe('stale_timestamp');
    expect(checkOld().reason).toBe('other_scheme');
  },
);

test('a receiver still on Ed25519 is told so', () => {
  const { before, checkOld, checkNew } = changed({ scheme: 'ed25519' }, { scheme: 'standard' });
  expect(checkNew({ receiverSecret: before.options.secret }).message).toMatch(/still verifies Ed25519/);
  expect(checkOld().reason).toBe('other_scheme');
});

test.each(SCHEME_CASES)('an ended secret of $scheme is recognised, and so is a request that it signed', (choices) => {
  const { before, checkOld, checkNew } = changed(choices, choices);
  const receiverSecret = before.options.secret;
  expect(checkNew({ receiverSecret }).reason).toBe('old_secret');
  expect(checkNew({ receiverSecret: revealedKey(choices.scheme, generateSecret(choices.scheme)) }).reason).toBe(
    'wrong_secret',
  );
  expect(checkNew({ body: '{}' }).reason).toBe('mismatch');

  expect(checkOld()).toMatchObject({ reason: 'lapsed_secret', message: expect.stringContaining('may have') });
  expect(checkOld({ receiverSecret })).toMatchObject({
    reason: 'lapsed_secret',
    message: expect.stringMatching(/^An old/),
  });
  expect(checkOld({ receiverSecret, body: `${PAYLOAD}\n` }).reason).toBe('added_newline');
  expect(checkOld({ receiverSecret, body: '{}' }).reason).toBe('mismatch');
});

test('a standard secret without its prefix verifies, as in the reference library, and GitHub’s does not', () => {
  const secret = generateSecret('standard');
  const bare = secret.slice('whsec_'.length);
  const check = (scheme) => {
    const { endpoint, request } = signed({ scheme, secret, now: Date.now() });
    expect(new Webhook(bare).verify(request.body, request.headers)).toMatchObject({ fee: 1.5 });
    const headers = JSON.stringify(request.headers);
    return diagnose({ ...endpoint, headers, body: request.body, now: Date.now(), receiverSecret: bare });
  };
  expect(check('standard').verdict).toBe('valid');
  expect(check('github').message).toMatch(/lost its prefix/);
});

test('the history holds no secret, and only the latest changes', () => {
  const signings = Array.from({ length: 40 }, (_, n) => signed({ scheme: n % 2 ? 'github' : 'stripe' }).endpoint);
  const history = signings.slice(1).reduce((past, after, n) => historyAfter(past, signings[n], after, n), NO_HISTORY);
  expect([history.schemes.length, history.secrets.length]).toEqual([10, 20]);
  expect([history.schemes[0].endedAt, history.secrets[0].endedAt]).toEqual([38, 38]);
  for (const { secrets } of signings) expect(JSON.stringify(history)).not.toContain(secrets[0].secret.slice(6, 20));
  expect(historyAfter(history, signings[0], signings[0], 99)).toBeUndefined();
});
