import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import type { Scheme } from './schemes';

// node:crypto takes an Ed25519 key only inside a DER structure. These are its fixed first bytes.
const PRIVATE_KEY_DER = Buffer.from('302e020100300506032b657004220420', 'hex');
const PUBLIC_KEY_DER = Buffer.from('302a300506032b6570032100', 'hex');

/** The bytes of `<prefix><base64>`. The pattern is needed because Buffer.from skips what is not base64. */
export function decodeKey(text: string, prefix: string): Buffer | undefined {
  const encoded = text.slice(prefix.length).replace(/==?$/, '');
  if (!text.startsWith(prefix) || !/^[A-Za-z0-9+/]+$/.test(encoded) || encoded.length % 4 === 1) return undefined;
  return Buffer.from(encoded, 'base64');
}

export const withoutPrefix = (secret: string) => secret.replace(/^whsec_/, '');

export const STANDARD_KEY_BYTES = { min: 24, max: 75 };

/** The key in a valid Standard Webhooks secret. */
export function standardKey(secret: string): Buffer | undefined {
  const key = decodeKey(withoutPrefix(secret), '');
  return key && key.length >= STANDARD_KEY_BYTES.min && key.length <= STANDARD_KEY_BYTES.max ? key : undefined;
}

export function hmacKey({ key }: Scheme, secret: string): Buffer {
  return (key === 'base64' && standardKey(secret)) || Buffer.from(secret);
}

/** The key of the `standard` signature that goes along with another scheme's. Only `whsec_` marks base64 there. */
export function companionKey(secret: string): Buffer {
  return (secret.startsWith('whsec_') && standardKey(secret)) || Buffer.from(secret);
}

export const rawPublicKey = (key: KeyObject): Buffer =>
  createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(PUBLIC_KEY_DER.length);

/** Reads `whsk_` and a seed, or a seed followed by its own public key. */
export function privateKey(secret: string): KeyObject | undefined {
  const bytes = decodeKey(secret, 'whsk_');
  if (bytes?.length !== 32 && bytes?.length !== 64) return undefined;
  const der = Buffer.concat([PRIVATE_KEY_DER, bytes.subarray(0, 32)]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  return bytes.length === 32 || rawPublicKey(key).equals(bytes.subarray(32)) ? key : undefined;
}

export function publicKey(text: string): KeyObject | undefined {
  const bytes = decodeKey(text, 'whpk_');
  if (bytes?.length !== 32) return undefined;
  return createPublicKey({ key: Buffer.concat([PUBLIC_KEY_DER, bytes]), format: 'der', type: 'spki' });
}
