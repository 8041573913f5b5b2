import { db } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { HookwellError } from '@/lib/errors';

const MINUTE = 60_000;

const LIFETIMES = {
  /** Mailed, so using one proves the address. */
  'sign-in': 30 * MINUTE,
  reset: 60 * MINUTE,
  /** Printed at start while there is no admin. */
  setup: 24 * 60 * MINUTE,
  /** Handed to a browser that has just set a password or accepted an invitation, to trade for a session. */
  ticket: MINUTE,
};

export type Purpose = keyof typeof LIFETIMES;

export const lifetimeMinutes = (purpose: Purpose) => LIFETIMES[purpose] / MINUTE;

export async function issueToken(purpose: Purpose, email: string | null) {
  const token = newToken();
  const expiresAt = new Date(Date.now() + LIFETIMES[purpose]);
  await db().signInToken.create({ data: { tokenHash: hashToken(token), purpose, email, expiresAt } });
  return token;
}

/** Looks without using it up, as a page must: mail scanners open every link. */
export function findToken(token: string, ...purposes: Purpose[]) {
  return db().signInToken.findFirst({
    where: { tokenHash: hashToken(token), purpose: { in: purposes }, expiresAt: { gt: new Date() } },
  });
}

export const spentLink = () => new HookwellError('unauthorized', 'This link has expired or has already been used.');

export async function spendToken(token: string, ...purposes: Purpose[]) {
  const found = await findToken(token, ...purposes);
  const spent = found && (await db().signInToken.deleteMany({ where: { tokenHash: found.tokenHash } })).count;
  if (!spent) throw spentLink();
  return found;
}
