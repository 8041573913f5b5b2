import { timingSafeEqual, verify, type KeyObject } from 'node:crypto';
import { companionKey, decodeKey, publicKey, standardKey } from './keys';
import { compileMessage, hmac, v1aContent, v2aContent, type Message } from './mac';
import type { SignedHeaders } from './read-headers';
import { SCHEMES, usesUrl, type Scheme } from './schemes';
import { portVariants, receivedFields, visibleUrl } from './twilio';
import { WebhookVerificationError } from './verification-error';

export type VerifyingKey = Buffer | KeyObject;

// Each Ed25519 check hashes the whole body, so a stranger must not choose how many are made.
const MAX_ED25519_SIGNATURES = 32;

/** The keys that a receiver's secret can stand for. */
export function verifyingKeys(scheme: Scheme, secret: string): VerifyingKey[] {
  const ed25519 = publicKey(secret);
  if (scheme.key === 'ed25519') {
    if (ed25519) return [ed25519];
    throw new WebhookVerificationError('invalid_options', 'The ed25519 scheme needs the public key: whpk_ and base64.');
  }
  // Anyone may know a public key, so as an HMAC secret it would let anyone sign.
  if (ed25519) throw new WebhookVerificationError('invalid_options', "A whpk_ key needs scheme: 'ed25519'.");
  if (scheme.key === 'text') return [Buffer.from(secret)];
  // A secret without whsec_ is base64 on a `standard` endpoint, and text on an endpoint of another scheme.
  const [decoded, companion] = [decodeKey(secret, 'whsec_') ?? standardKey(secret), companionKey(secret)];
  return decoded && !decoded.equals(companion) ? [decoded, companion] : [companion];
}

/** Every form in which the sender may have signed this request. */
export function signedMessages(scheme: Scheme, { fields }: SignedHeaders, body: Uint8Array): Message[] {
  const compose = compileMessage(scheme);
  if (!usesUrl(scheme)) return [compose(fields, body)];
  if (!URL.canParse(fields.url)) return [];
  const twilio = scheme.label === SCHEMES.twilio.label;
  const content = twilio ? receivedFields(fields.url, body) : body;
  if (!content) return [];
  const urls = new Set([fields.url, visibleUrl(fields.url), ...(twilio ? portVariants(fields.url) : [])]);
  return [...urls].map((url) => compose({ ...fields, url }, content));
}

function sameText(expected: string, received: string): boolean {
  const [left, right] = [Buffer.from(expected), Buffer.from(received)];
  // timingSafeEqual throws on unequal lengths, and a signature's length is no secret.
  return left.length === right.length && timingSafeEqual(left, right);
}

/** With an `endpointId`, Ed25519 signatures are taken to be `v2a` ones. */
export function signatureMatches(
  scheme: Scheme,
  key: VerifyingKey,
  messages: Message[],
  signatures: string[],
  endpointId?: string,
): boolean {
  return messages.some((message) => {
    if (Buffer.isBuffer(key)) {
      const expected = hmac(scheme, key, message);
      return signatures.some((signature) => sameText(expected, signature));
    }
    const content = endpointId ? v2aContent(endpointId, message) : v1aContent(message);
    return signatures
      .slice(0, MAX_ED25519_SIGNATURES)
      .some((signature) => verify(null, content, key, Buffer.from(signature, 'base64')));
  });
}
