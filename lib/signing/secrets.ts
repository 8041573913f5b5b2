import { createHash, randomBytes } from 'node:crypto';
import { hmacKey, privateKey, rawPublicKey, STANDARD_KEY_BYTES, standardKey, withoutPrefix } from './keys';
import { SCHEMES, type SignatureScheme } from './schemes';

// Spaces and line ends around a secret come from copying it, so all of lib/signing ignores them.

const MAX_SECRET_LENGTH = 1024;
const MIN_STRONG_LENGTH = 20;

export function generateSecret(scheme: SignatureScheme): string {
  return (scheme === 'ed25519' ? 'whsk_' : 'whsec_') + randomBytes(32).toString('base64');
}

/** Why this scheme cannot use this secret. The message never repeats the secret. */
export function secretProblem(scheme: SignatureScheme, supplied: string): string | undefined {
  const secret = supplied.trim();
  if (!secret) return 'The secret is empty.';
  if (secret.length > MAX_SECRET_LENGTH) return `A secret can have at most ${MAX_SECRET_LENGTH} characters.`;
  if (scheme === 'ed25519') {
    if (privateKey(secret)) return undefined;
    return secret.startsWith('whpk_')
      ? 'This is a public key. Signing needs the private key, which starts with whsk_.'
      : 'An Ed25519 key is whsk_ followed by the base64 of a 32-byte seed, or of the seed and its public key.';
  }
  // An HMAC secret is shown to the subscriber, which a private key must never be.
  if (privateKey(secret)) return 'This is an Ed25519 private key. Only the ed25519 scheme can use it.';
  if (SCHEMES[scheme].key === 'base64' && !standardKey(secret)) {
    return 'A Standard Webhooks secret is whsec_ followed by the base64 of 24 to 75 bytes.';
  }
}

/** An HMAC key as a Standard Webhooks secret, in the padded base64 that the strictest of the libraries asks for. */
export function standardSecret(key: Buffer): string {
  // HMAC itself hashes a long key and pads a short one with zeros, so doing either here changes no signature.
  const { min, max } = STANDARD_KEY_BYTES;
  const short = key.length > max ? createHash('sha256').update(key).digest() : key;
  return `whsec_${Buffer.concat([short], Math.max(short.length, min)).toString('base64')}`;
}

/** What the receiver verifies with: the public key for `ed25519`, otherwise the secret, as its libraries load it. */
export function revealedKey(scheme: SignatureScheme, secret: string): string {
  const key = privateKey(secret.trim());
  if (key) return `whpk_${rawPublicKey(key).toString('base64')}`;
  if (scheme === 'ed25519') throw new TypeError('The ed25519 scheme needs a whsk_ key.');
  return scheme === 'standard' ? standardSecret(hmacKey(SCHEMES.standard, secret.trim())) : secret.trim();
}

/** Whether someone who has seen one signed request could hope to guess the secret. */
export function isWeakSecret(scheme: SignatureScheme, secret: string): boolean {
  if (scheme === 'ed25519') return false;
  const text = withoutPrefix(secret.trim());
  return text.length < MIN_STRONG_LENGTH || new Set(text).size < 6;
}
