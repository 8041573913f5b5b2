import { expect } from 'vitest';
import { SIGNATURE_SCHEMES } from '@/lib/signing/schemes';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { createSigner } from '@/lib/signing/sign';

export const PAYLOAD = '{"note":"Grüße 🦊 東京 + a&b=c%20","fee":1.50,"ledger":9007199254740993}';
export const NOW = Date.UTC(2026, 0, 15, 12);

export const ACME = {
  header: 'X-Acme-Signature',
  value: '{signature}',
  signed: '{timestamp}.{body}',
  algorithm: 'sha256',
  encoding: 'hex',
  headers: { 'X-Acme-Time': '{timestamp}', 'X-Acme-Id': '{eventId}' },
};

/** Uses every placeholder, and the characters that are special in a pattern or in some language's strings. */
export const AWKWARD = {
  header: "X-Odd$'#Signature",
  value: 'keyId="$a#$b\\" (at={timestampMs}) {eventType}.{signature}{id}',
  signed: 'ü\n{url}|{eventId}|{body}\t$id#$id"{timestampMs}{eventType}{id}',
  algorithm: 'sha384',
  encoding: 'base64url',
};

export const SCHEME_CASES = SIGNATURE_SCHEMES.map((scheme) => ({
  scheme,
  custom: scheme === 'custom' ? ACME : undefined,
}));

export const formBody = (payload) => new URLSearchParams({ payload }).toString();

/** A request straight from the signer, for tests that need a chosen clock. */
export function signed({ scheme = 'standard', custom, secret = generateSecret(scheme), secrets, ...request } = {}) {
  const { body = PAYLOAD, url = 'https://example.com/in?k=1' } = request;
  const endpoint = { scheme, custom, endpointId: 'ep_1', secrets: secrets ?? [{ secret, expiresAt: null }] };
  const defaults = { id: 'msg_1', eventType: 'invoice.paid', eventId: 'inv-7', form: false, now: NOW };
  const result = createSigner(endpoint)({ ...defaults, ...request, url, body: Buffer.from(body) });
  const headers = Object.fromEntries(result.headers.flatMap((name, at, all) => (at % 2 ? [] : [[name, all[at + 1]]])));
  expect(Object.keys(headers), 'no header is set twice').toHaveLength(result.headers.length / 2);
  return {
    endpoint: { ...endpoint, url },
    request: { url: result.url, headers, body },
    options: { scheme, custom, secret: revealedKey(scheme, secret), now: () => request.now ?? NOW },
  };
}
