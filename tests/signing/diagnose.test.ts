import { createHmac } from 'node:crypto';
import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diagnose } from '@/lib/signing/diagnose';
import { parsePastedHeaders } from '@/lib/signing/pasted-headers';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { formBody, NOW, PAYLOAD, SCHEME_CASES, signed } from './fixtures';

const each =
  (format, separator = '\n') =>
  (headers) =>
    Object.entries(headers)
      .map(([name, value]) => format(name, value))
      .join(separator);
const asLines = each((name, value) => `${name}: ${value}`);
const cgi = (name) => `HTTP_${name.toUpperCase().replaceAll('-', '_')}`;

const PASTES = {
  'a raw request': (headers) =>
    `\ufeffPOST /in HTTP/1.1\r\nX-Empty:\r\n${each((name, value) => `  ${name.toUpperCase()}:${value} `, '\r\n\r\n')(headers)}`,
  'curl -v': each((name, value) => `> ${name}: ${value}`),
  'a curl command': (headers) =>
    `curl https://example.com ${each((name, value) => `-H '${name}: ${value}'`, ' ')(headers)}`,
  JSON: (headers) => JSON.stringify({ headers }),
  'JSON lists from PHP': (headers) =>
    JSON.stringify(headers, (name, value) => (name.includes('-') ? [value] : value), 4).replaceAll('/', '\\/'),
  'console.log': (headers) => inspect(headers),
  'a Rack hash': (headers) => `{${each((name, value) => `"${cgi(name)}"=>"${value}"`, ', ')(headers)}}`,
  print_r: (headers) => `Array\n(\n${each((name, value) => `    [${cgi(name)}] => ${value}`)(headers)}\n)`,
  'a Go map': (headers) => `map[${each((name, value) => `${name}:[${value}]`, ' ')(headers)}]`,
  'a table': each((name, value) => `${name}\t${value}`),
  'developer tools': (headers) => `Headers\n${each((name, value) => `${name}\n${value}`)(headers)}`,
};

function check(choices, changes = {}) {
  const { endpoint, request } = signed(choices);
  return diagnose({ ...endpoint, headers: asLines(request.headers), body: request.body, now: NOW, ...changes });
}

describe('pasted headers', () => {
  test.each(Object.entries(PASTES))('are read from %s', (_name, paste) => {
    const property = fc.property(fc.constantFrom(...SCHEME_CASES), fc.string(), (choices, body) => {
      const secret = `${choices.scheme === 'ed25519' ? 'whsk' : 'whsec'}_${'A'.repeat(43)}=`;
      const { headers } = signed({ ...choices, secret, body }).request;
      expect(Object.fromEntries(parsePastedHeaders(paste(headers)))).toMatchObject(headers);
    });
    fc.assert(property, { seed: 5150, numRuns: 60 });
  });

  test('of any text give a verdict', () => {
    const line = fc.tuple(
      fc.constantFrom('webhook-signature: ', 'webhook-timestamp', '"webhook-id":"', ''),
      fc.string({ unit: 'binary' }),
    );
    const property = fc.property(
      fc.constantFrom(...SCHEME_CASES),
      fc.array(line),
      fc.json(),
      (choices, lines, body) => {
        const headers = lines.map((parts) => parts.join('')).join('\n');
        expect(check(choices, { headers }).verdict).toBe('invalid');
        expect(check(choices, { body }).verdict).toBe('invalid');
      },
    );
    fc.assert(property, { seed: 5150, numRuns: 100 });
  });
});

describe.each(SCHEME_CASES)('$scheme', (choices) => {
  const [secret, newer] = [generateSecret(choices.scheme), generateSecret(choices.scheme)];
  const rotated = (expiresAt) => [
    { secret: newer, expiresAt: null },
    { secret, expiresAt },
  ];

  test.each([
    ['valid', 'valid', {}],
    ['valid', 'valid', { receiverSecret: ` ${revealedKey(choices.scheme, secret)}\n` }],
    ['added_newline', 'invalid', { body: `${PAYLOAD}\r\n` }],
    ['whitespace', 'invalid', { body: `\ufeff${PAYLOAD}` }],
    ['reserialized', 'invalid', { body: PAYLOAD.replaceAll('":', '": ').replaceAll(',"', ',\n  "') }],
    ['reserialized', 'invalid', { body: JSON.stringify(JSON.parse(PAYLOAD)), sentBody: PAYLOAD }],
    ['reserialized', 'invalid', { body: JSON.stringify(PAYLOAD) }],
    ['text_encoding', 'invalid', { body: Buffer.from(PAYLOAD).toString('latin1') }],
    ['body_changed', 'invalid', { body: '{}', sentBody: PAYLOAD }],
    ['mismatch', 'invalid', { body: '{}' }],
    ['mismatch', 'invalid', { secrets: [{ secret: newer, expiresAt: null }] }],
    ['old_secret', 'warning', { secrets: rotated(NOW + 1) }],
    ['lapsed_secret', 'invalid', { secrets: rotated(NOW) }],
    ['wrong_secret', 'invalid', { receiverSecret: 'something else' }],
    ['missing_header', 'invalid', { headers: '' }],
  ])('case %#: %s', (reason, verdict, changes) => {
    expect(check({ ...choices, secret }, changes)).toMatchObject({ reason, verdict });
  });

  test('a form verifies, but not its decoded payload', () => {
    const form = { ...choices, form: true, body: formBody(PAYLOAD) };
    expect(check(form).reason).toBe('valid');
    expect(check(form, { body: PAYLOAD }).reason).toBe('form_decoded');
  });
});

test('a stale timestamp is told apart from a wrong signature', () => {
  expect(check({}, { now: NOW + 600_000 })).toMatchObject({
    verdict: 'warning',
    reason: 'stale_timestamp',
    message: expect.stringContaining('10 minutes ago'),
  });
});

test('changed line endings and escapes are recognised', () => {
  expect(check({ body: '{\n"a":1\n}' }, { body: '{\r\n"a":1\r\n}' }).reason).toBe('line_endings');
  expect(check({ body: '{"a": "\\u00fc"}' }, { body: '{"a":"ü"}' }).reason).toBe('reserialized');
});

test('a wrongly decoded secret is named, in a request or in what the receiver computed', () => {
  const secret = generateSecret('standard');
  const mac = (key) =>
    createHmac('sha256', key)
      .update(`msg_1.${NOW / 1000}.${PAYLOAD}`)
      .digest('base64');
  const headers = asLines({ ...signed({ secret }).request.headers, 'webhook-signature': `v1,${mac(secret)}` });
  const mistake = {
    reason: 'wrongly_decoded_secret',
    message: expect.stringMatching(/secret as text.*base64-decoded/),
  };
  expect(check({ secret }, { headers })).toMatchObject(mistake);
  expect(check({ secret }, { computedSignature: `v1,${mac(secret.slice(6))}` })).toMatchObject(mistake);
  expect(check({ secret }, { computedSignature: mac(Buffer.from(secret.slice(6), 'base64')) }).reason).toBe('valid');

  const decoded = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
    .update(PAYLOAD)
    .digest('hex');
  expect(check({ scheme: 'github', secret }, { computedSignature: decoded }).message).toMatch(/decoded from base64/);
});

test('a receiver that still holds a lapsed secret is told so', () => {
  const secrets = [
    { secret: generateSecret('standard'), expiresAt: null },
    { secret: generateSecret('standard'), expiresAt: NOW },
  ];
  expect(check({ secrets }, { receiverSecret: secrets[1].secret })).toMatchObject({
    verdict: 'invalid',
    reason: 'old_secret',
  });
});

test('the standard signature alone is checked, and another scheme’s header is pointed out', () => {
  const choices = { scheme: 'github', secret: 'f'.repeat(64) };
  const headers = asLines(signed(choices).request.headers).replace(/x-hub.*/, '');
  expect(check(choices, { headers })).toMatchObject({ verdict: 'warning', reason: 'missing_header' });
  expect(check(choices, { headers, body: `${PAYLOAD}\n` }).reason).toBe('added_newline');
  expect(check(choices, { scheme: 'stripe' }).reason).toBe('other_scheme');
});

test('oversized and deeply nested input gets an answer', () => {
  expect(check({}, { headers: 'x'.repeat(40_000) }).reason).toBe('too_large');
  expect(check({}, { body: '['.repeat(100_000) + ']'.repeat(100_000), sentBody: '{}' }).reason).toBe('mismatch');
});
