import { describe, expect, test } from 'vitest';
import { verify } from '@/lib/signing/hookwell-verify';
import { customSignatureProblem, signatureHeaderNames } from '@/lib/signing/schemes';
import { generateSecret, isWeakSecret, revealedKey, secretProblem } from '@/lib/signing/secrets';
import { ACME, AWKWARD, NOW, SCHEME_CASES, signed } from './fixtures';

describe.each(SCHEME_CASES)('$scheme', ({ scheme, custom }) => {
  const [newest, middle, oldest] = [0, 1, 2].map(() => generateSecret(scheme));
  const secrets = [
    { secret: newest, expiresAt: null },
    { secret: middle, expiresAt: NOW + 2000 },
    { secret: oldest, expiresAt: NOW + 1000 },
  ];
  const several = ['standard', 'ed25519', 'stripe'].includes(scheme);

  function signers(when) {
    const { request, options } = signed({ scheme, custom, secrets, ...when });
    return [newest, middle, oldest].filter((secret) => {
      try {
        return verify(request, { ...options, secret: revealedKey(scheme, secret) });
      } catch {
        return false;
      }
    });
  }

  test('each old secret signs until its own expiry', () => {
    expect(signers({ now: NOW + 999 })).toEqual(several ? [newest, middle, oldest] : [oldest]);
    expect(signers({ now: NOW + 1000 })).toEqual(several ? [newest, middle] : [middle]);
    expect(signers({ now: NOW + 2000 })).toEqual([newest]);
  });

  test('a test of the new secret is signed with it alone', () => {
    expect(signers({ newestOnly: true })).toEqual([newest]);
  });

  test('sets exactly the headers that it names', () => {
    const { headers } = signed({ scheme, custom }).request;
    expect(Object.keys(headers).sort()).toEqual(signatureHeaderNames(scheme, custom).sort());
  });

  test('generates a secret that it accepts', () => {
    expect(secretProblem(scheme, newest)).toBeUndefined();
    expect(isWeakSecret(scheme, newest)).toBe(false);
  });
});

test('an event without an eventId gets no header for it', () => {
  const { headers } = signed({ scheme: 'custom', custom: ACME, eventId: null }).request;
  expect(headers).not.toHaveProperty('webhook-event-id');
  expect(headers).not.toHaveProperty('x-acme-id');
});

test.each([
  ['HTTPS://ops:pw@Example.com:443#top', 'https://example.com/?'],
  ['https://example.com:8443/in?k=a%2Fb&k=2+3', 'https://example.com:8443/in?k=a%2Fb&k=2+3&'],
  ['https://example.com/in?bodySHA256=stale&a', 'https://example.com/in?a&'],
])('Twilio requests %s as it signs it', (url, start) => {
  const emptyHash = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';
  expect(signed({ scheme: 'twilio', url, body: '' }).request.url).toBe(`${start}bodySHA256=${emptyHash}`);
});

test('after a change of scheme, old secrets of the other kind never sign', () => {
  const [hmac, pair] = [generateSecret('github'), generateSecret('ed25519')];
  for (const [scheme, secret, old] of [
    ['github', hmac, pair],
    ['ed25519', pair, hmac],
  ]) {
    const secrets = [
      { secret, expiresAt: null },
      { secret: old, expiresAt: NOW + 1000 },
    ];
    expect(signed({ scheme, secret, secrets }).request).toEqual(signed({ scheme, secret }).request);
  }
});

describe('secrets', () => {
  const whsec = (bytes) => `whsec_${Buffer.alloc(bytes, 'key').toString('base64')}`;
  const seed = generateSecret('ed25519');
  const withPublicKey = (owner) => {
    const halves = [seed, revealedKey('ed25519', owner)].map((key) => Buffer.from(key.slice(5), 'base64'));
    return `whsk_${Buffer.concat(halves).toString('base64')}`;
  };

  test('imports are accepted within the stated bounds', () => {
    for (const secret of [whsec(24), whsec(75), whsec(32).slice(6), ` ${whsec(32)}\r\n`]) {
      expect(secretProblem('standard', secret)).toBeUndefined();
    }
    expect(secretProblem('github', 'pässword')).toBeUndefined();
    expect(isWeakSecret('github', 'pässword')).toBe(true);
    expect(revealedKey('ed25519', withPublicKey(seed))).toBe(revealedKey('ed25519', seed));
  });

  test.each([
    ['standard', /24 to 75/, whsec(23)],
    ['standard', /24 to 75/, whsec(76)],
    ['standard', /base64/, `whsec_${'!'.repeat(44)}`],
    ['github', /empty/, ' \n'],
    ['github', /at most/, 'x'.repeat(1025)],
    ['github', /private key/, seed],
    ['ed25519', /public key\. Signing/, revealedKey('ed25519', seed)],
    ['ed25519', /seed/, withPublicKey(generateSecret('ed25519'))],
  ])('%s refuses a secret with %s', (scheme, message, secret) => {
    expect(secretProblem(scheme, secret)).toMatch(message);
  });

  test('a private key is never revealed, whatever the scheme', () => {
    for (const { scheme } of SCHEME_CASES) expect(revealedKey(scheme, seed)).toMatch(/^whpk_/);
  });
});

describe('a custom signature', () => {
  test('may use every placeholder', () => {
    expect(customSignatureProblem(ACME)).toBeUndefined();
    expect(customSignatureProblem(AWKWARD)).toBeUndefined();
  });

  test.each([
    [{ signed: '{timestamp}' }, /Include \{body\}/],
    [{ signed: '{time}.{body}' }, /\{time\} cannot be used/],
    [{ signed: '{body}{body}' }, /only once/],
    [{ signed: '{signature}{body}' }, /\{signature\} cannot be used/],
    [{ value: 'v1' }, /Include \{signature\}/],
    [{ value: '{signature}\r\nX-Other: 1' }, /one line/],
    [{ value: '{signature} {eventId}' }, /end with a space/],
    [{ header: 'X Acme' }, /not a valid header name/],
    [{ header: 'Webhook-Signature' }, /reserved/],
    [{ algorithm: 'md5' }, /sha256/],
    [{ headers: { 'Content-Length': '1' } }, /reserved/],
    [{ headers: { 'x-acme-signature': '1' } }, /twice/],
    [{ headers: { 'X-Copy': '{body}' } }, /X-Copy: \{body\} cannot be used/],
  ])('is refused with %j', (change, message) => {
    expect(customSignatureProblem({ ...ACME, ...change })).toEqual({
      field: Object.keys(change)[0],
      message: expect.stringMatching(message),
    });
  });
});
