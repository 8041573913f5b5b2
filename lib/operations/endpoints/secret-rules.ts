import type { Credentials } from '@/lib/engine/credentials';
import { invalid } from '@/lib/errors';
import { type CustomSignature, SCHEMES, type SignatureScheme } from '@/lib/signing/schemes';
import { generateSecret, revealedKey, secretProblem, standardSecret } from '@/lib/signing/secrets';

type Secrets = Credentials['secrets'];

export interface Signature {
  signatureScheme: SignatureScheme;
  customSignature: CustomSignature | null;
}

export const DEFAULT_GRACE_SECONDS = 24 * 3600;
// Each live secret lengthens every request's signature header.
export const MAX_OLD_SECRETS = 10;

export const liveSecrets = (secrets: Secrets) =>
  secrets.filter(({ expiresAt }) => expiresAt === null || expiresAt > Date.now());

/** The supplied secret if the scheme can use it, or else a generated one. `field` names it in a refusal. */
export function chooseSecret(scheme: SignatureScheme, supplied: string | null | undefined, field: string) {
  if (!supplied) return generateSecret(scheme);
  const problem = secretProblem(scheme, supplied);
  if (problem) throw invalid(field, problem);
  return scheme === 'standard' ? revealedKey(scheme, supplied) : supplied;
}

/** Makes `secret` the current one. Only the one that it replaces gets this grace period; 0 revokes all old ones. */
export function rotated(secrets: Secrets, secret: string, graceSeconds: number): Secrets {
  const old = (graceSeconds === 0 ? [] : liveSecrets(secrets))
    .filter((entry) => entry.secret !== secret)
    .map((entry) => ({ ...entry, expiresAt: entry.expiresAt ?? Date.now() + graceSeconds * 1000 }));
  if (old.length > MAX_OLD_SECRETS) {
    const message = `${MAX_OLD_SECRETS} old secrets are still live. Revoke them first, or use a grace period of 0.`;
    throw invalid('gracePeriodSeconds', message);
  }
  return [{ secret, expiresAt: null }, ...old];
}

/** Whether a stored secret can stay the current one under another scheme. */
export const suits = (scheme: SignatureScheme, secret: string) =>
  !secretProblem(scheme, secret) && (scheme !== 'standard' || secret.startsWith('whsec_'));

/** `standard` would decode a text secret that looks like base64, such as a hex one. Encoded, it keeps its key. */
function sameKey({ secret, expiresAt }: Secrets[number]) {
  const decodable = !secret.startsWith('whsec_') && !secretProblem('standard', secret);
  return { secret: decodable ? standardSecret(Buffer.from(secret)) : secret, expiresAt };
}

/**
 * A scheme with one signature signs with the oldest live secret. So a move to one ends the grace period if the receiver
 * may have the current secret alone: if that one was signing too, or was supplied with the move.
 */
function keptSecrets(secrets: Secrets, from: SignatureScheme, to: SignatureScheme, supplied: boolean) {
  const endsGrace = from !== to && !SCHEMES[to].several && (SCHEMES[from].several || supplied);
  return endsGrace && liveSecrets(secrets).length > 1 ? secrets.slice(0, 1) : secrets;
}

/** The secrets after a change of scheme, a supplied secret, or both. The same array if they stay as they are. */
export function secretsFor(secrets: Secrets, from: SignatureScheme, to: SignatureScheme, supplied?: string | null) {
  const current = secrets[0]?.secret;
  if (current && !supplied && suits(to, current)) return keptSecrets(secrets, from, to, false);
  const secret = chooseSecret(to, supplied, 'secret');
  // A stored secret may be another spelling of the same key.
  if (current && suits(to, current) && secret === chooseSecret(to, current, 'secret'))
    return keptSecrets(secrets, from, to, true);
  if (from === to) return rotated(secrets, secret, DEFAULT_GRACE_SECONDS);
  // A receiver of any HMAC scheme may already verify the standard signature that goes along with it.
  if (to === 'standard' && from !== 'ed25519') return rotated(secrets.map(sameKey), secret, DEFAULT_GRACE_SECONDS);
  return rotated(secrets, secret, 0);
}
