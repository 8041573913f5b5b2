import { hash } from 'node:crypto';
import { companionKey, withoutPrefix } from './keys';
import type { CustomSignature, SignatureScheme } from './schemes';
import { revealedKey, standardSecret } from './secrets';
import type { SignerOptions } from './sign';

export interface FormerScheme {
  scheme: SignatureScheme;
  custom: CustomSignature | null;
  endedAt: number;
}

/** The secret itself is erased. Its fingerprints recognise it, as it was stored and as it was shown. */
export interface EndedSecret {
  fingerprints: string[];
  endedAt: number;
}

/** How an endpoint used to sign. Both lists are newest first, and times are in milliseconds. */
export interface SigningHistory {
  schemes: FormerScheme[];
  secrets: EndedSecret[];
}

export const NO_HISTORY: SigningHistory = { schemes: [], secrets: [] };

const MAX_SCHEMES = 10;
const MAX_SECRETS = 20;

/** The same with or without the prefix and padding. A weak secret could be guessed from it, so store it sealed. */
export const fingerprint = (secret: string) => hash('sha256', withoutPrefix(secret.trim()).replace(/==?$/, ''));

/** The same for a text secret and for the spelling that it gets on a move to `standard`. */
const keyOf = (secret: string) => standardSecret(companionKey(secret.trim()));

export type SchemeChoice = Pick<SignerOptions, 'scheme' | 'custom'>;
type Signing = SchemeChoice & Pick<SignerOptions, 'secrets'>;

/** Custom schemes come from the database, which keeps their fields in one order. */
export const sameScheme = (a: SchemeChoice, b: SchemeChoice) =>
  a.scheme === b.scheme && JSON.stringify(a.custom ?? null) === JSON.stringify(b.custom ?? null);

/** The history with what has ended between `before` and `after`, or nothing if nothing has. */
export function historyAfter(history: SigningHistory, before: Signing, after: Signing, now: number) {
  const kept = new Set(after.secrets.map(({ secret }) => keyOf(secret)));
  const secrets = before.secrets
    .filter(({ secret }) => !kept.has(keyOf(secret)))
    .map(({ secret, expiresAt }) => ({
      fingerprints: [...new Set([secret, revealedKey(before.scheme, secret)].map(fingerprint))],
      endedAt: Math.min(expiresAt ?? now, now),
    }));
  const { scheme, custom = null } = before;
  const moved = !sameScheme(before, after);
  if (!moved && secrets.length === 0) return undefined;
  return {
    schemes: [...(moved ? [{ scheme, custom, endedAt: now }] : []), ...history.schemes].slice(0, MAX_SCHEMES),
    secrets: [...secrets, ...history.secrets].sort((a, b) => b.endedAt - a.endedAt).slice(0, MAX_SECRETS),
  } satisfies SigningHistory;
}
