import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verify, WebhookVerificationError } from '@/lib/signing/hookwell-verify';
import { resolveScheme } from '@/lib/signing/schemes';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { ACME, AWKWARD, NOW, PAYLOAD, SCHEME_CASES, signed } from './fixtures';

const SEEDED = { seed: 5150, numRuns: 150 };

/** Any error but a typed one fails the test. */
function outcome(request, options) {
  try {
    verify(request, options);
    return 'valid';
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error;
    return error.code;
  }
}

const withHeaders = (request, headers) => ({ ...request, headers: { ...request.headers, ...headers } });

describe.each([...SCHEME_CASES, { scheme: 'custom', custom: AWKWARD }])('$scheme', ({ scheme, custom }) => {
  const { request, options } = signed({ scheme, custom });
  const header = resolveScheme(scheme, custom).header.toLowerCase();

  test('allows a signed time to be five minutes off, and no more', () => {
    const after = (seconds) => outcome(request, { ...options, now: () => NOW + seconds * 1000 });
    const timeless = ['simple', 'github', 'shopify', 'twilio'].includes(scheme);
    expect([-301, -300, 300, 301].map(after)).toEqual(
      timeless ? Array(4).fill('valid') : ['timestamp_too_new', 'valid', 'valid', 'timestamp_too_old'],
    );
  });

  test('takes several secrets', () => {
    const other = revealedKey(scheme, generateSecret(scheme));
    expect(outcome(request, { ...options, secret: [other, undefined, '', ` ${options.secret}\n`] })).toBe('valid');
    expect(outcome(request, { ...options, secret: [other] })).toBe('invalid_signature');
  });

  test('accepts any bytes that were signed, and no others', () => {
    const property = fc.property(
      fc.uint8Array({ minLength: 1 }),
      fc.nat(),
      fc.option(fc.constant('e.1')),
      (body, at, eventId) => {
        const { request, options } = signed({ scheme, custom, body, eventId });
        expect(outcome(request, options)).toBe('valid');
        const changed = body.map((byte, index) => (index === at % body.length ? byte ^ 1 : byte));
        expect(outcome({ ...request, body: changed }, options)).toBe('invalid_signature');
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 40 });
  });

  test('refuses any made-up signature header with a typed error', () => {
    const pieces = [
      'v1',
      'v1a',
      'v0',
      't',
      'ts',
      'h1',
      'sha256',
      '=',
      ',',
      ';',
      ' ',
      `${NOW / 1000}`,
      'a'.repeat(64),
      'A'.repeat(43),
      'A'.repeat(86),
    ];
    const value = fc.array(
      fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, fc.string({ unit: 'binary' })),
    );
    const property = fc.property(value, (parts) => {
      expect(outcome(withHeaders(request, { [header]: parts.join('') }), options)).toMatch(/_header|invalid_signature/);
    });
    fc.assert(property, SEEDED);
  });

  test('never accepts a changed body, however the genuine headers are spliced', () => {
    const names = fc.constantFrom(...Object.keys(request.headers));
    const property = fc.property(
      names,
      fc.nat(120),
      fc.nat(8),
      fc.string({ unit: 'binary', maxLength: 4 }),
      (name, at, cut, text) => {
        const value = request.headers[name];
        const spliced = withHeaders(request, { [name]: value.slice(0, at) + text + value.slice(at + cut) });
        expect(outcome({ ...spliced, body: `${PAYLOAD} ` }, options)).toMatch(/_header|invalid_signature/);
      },
    );
    fc.assert(property, SEEDED);
  });

  test('gives a typed error for arguments of any type', () => {
    const anything = fc.anything({ withMap: true, withSet: true, withNullPrototype: true, withTypedArray: true });
    const property = fc.property(fc.constantFrom('body', 'headers'), anything, anything, (part, value, url) => {
      expect(outcome({ ...request, url, [part]: value }, options)).not.toBe('valid');
    });
    fc.assert(property, SEEDED);
  });
});

test.each([
  ['standard', 'webhook-signature', ' ', 'v1,'],
  ['stripe', 'stripe-signature', ',', 'v1='],
  ['paddle', 'paddle-signature', ';', 'h1='],
])('%s finds its signature anywhere among others', (scheme, header, separator, prefix) => {
  const { request, options } = signed({ scheme });
  const items = [
    ...request.headers[header].split(separator),
    `${prefix}short`,
    `${prefix}${'0'.repeat(64)}`,
    'v9=x',
    '',
  ];
  const property = fc.property(fc.shuffledSubarray(items, { minLength: items.length }), (shuffled) => {
    expect(outcome(withHeaders(request, { [header]: shuffled.join(separator) }), options)).toBe('valid');
  });
  fc.assert(property, SEEDED);
});

test('a fresh unsigned time does not revive a stale request', () => {
  const later = NOW + 3_600_000;
  const custom = {
    ...ACME,
    signed: '{timestampMs}.{body}',
    headers: { 'X-Ms': '{timestampMs}', 'X-Time': '{timestamp}' },
  };
  for (const scheme of ['stripe', 'slack', 'paddle', 'custom']) {
    const { request, options } = signed({ scheme, custom });
    const revived = withHeaders(request, { 'webhook-timestamp': `${later / 1000}`, 'x-time': `${later / 1000}` });
    expect(outcome(revived, { ...options, now: () => later })).toBe('timestamp_too_old');
  }
});

describe('input', () => {
  const { request, options } = signed();

  test('headers and bodies are taken in every usual shape', () => {
    const entries = Object.entries(request.headers);
    const shouted = Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), [value]]));
    const bytes = new TextEncoder().encode(PAYLOAD);
    for (const headers of [new Headers(entries), new Map(entries), shouted]) {
      for (const body of [PAYLOAD, bytes, bytes.buffer, Buffer.from(`xx${PAYLOAD}`).subarray(2)]) {
        const webhook = verify({ body, headers }, options);
        expect(webhook).toMatchObject({
          id: 'msg_1',
          timestamp: new Date(NOW),
          eventType: 'invoice.paid',
          eventId: 'inv-7',
        });
        expect(webhook.text()).toBe(PAYLOAD);
      }
    }
  });

  test('a parsed body is refused with the way to get the raw one', () => {
    expect(() => verify({ ...request, body: JSON.parse(PAYLOAD) }, options)).toThrow(
      /express\.raw.*request\.arrayBuffer/,
    );
  });

  test('a missing or malformed header is named', () => {
    expect(() => verify(withHeaders(request, { 'webhook-id': undefined }), options)).toThrow(
      'The webhook-id header is missing.',
    );
    expect(() => verify(withHeaders(request, { 'webhook-timestamp': '1e9' }), options)).toThrow(
      /webhook-timestamp.*digits/,
    );
  });

  test('a genuine body that is not JSON gets a typed error from json()', () => {
    const { request, options } = signed({ body: 'plain text' });
    expect(() => verify(request, options).json()).toThrow(expect.objectContaining({ code: 'invalid_payload' }));
  });

  test.each([
    ['no secret', { secret: undefined }],
    ['blank secrets', { secret: ['', ' '] }],
    ['a public key as an HMAC secret', { secret: revealedKey('ed25519', generateSecret('ed25519')) }],
    ['an HMAC secret as a public key', { scheme: 'ed25519' }],
    ['an unknown scheme', { scheme: 'toString' }],
    ['custom without a description', { scheme: 'custom' }],
    ['a custom scheme that leaves out the body', { scheme: 'custom', custom: { ...ACME, signed: '{id}' } }],
    ['a tolerance that is not a number', { toleranceSeconds: NaN }],
    ['a signed URL that is unknown', { scheme: 'twilio' }],
  ])('%s is a mistake in the options', (_name, change) => {
    expect(outcome({ ...request, url: '/in' }, { ...options, ...change })).toBe('invalid_options');
  });
});
