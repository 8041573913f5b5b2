import { z } from 'zod';
import { db, type User } from '@/lib/db/client';
import { newId } from '@/lib/ids';
import { endAllSessions } from './sessions';

// Anyone who may invite can copy the link and open an account under any address. So an account counts as its address's
// only once that is proved: by a mailed link, the identity provider or the operator. Proof evicts whoever came before.

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('Enter an email address, such as ops@example.com.'));

export const personName = z
  .string()
  .trim()
  .max(100, 'Use at most 100 characters.')
  .regex(/^\P{Cc}*$/u, 'Use one line of plain text.')
  .optional()
  .transform((name) => name || null);

export const findAccount = (email: string) => db().user.findUnique({ where: { email } });

/** Finds or creates the account, and locks it until the transaction ends. */
export const openAccount = (email: string) =>
  db().user.upsert({ where: { email }, create: { id: newId('usr'), email }, update: { email } });

/** Sets the password of someone who has proved their address, and signs everyone else out. */
export async function replacePassword(user: User, passwordHash: string | null) {
  const emailVerifiedAt = user.emailVerifiedAt ?? new Date();
  const updated = await db().user.update({ where: { id: user.id }, data: { passwordHash, emailVerifiedAt } });
  await endAllSessions(user);
  return updated;
}

/** A password from before the first proof may be someone else's, so it is dropped. */
export const proveAddress = async (user: User) => (user.emailVerifiedAt ? user : replacePassword(user, null));

/** Accounts that reach nothing. Deleting them frees the address to be invited afresh. */
export const UNUSED_ACCOUNT = { adminRole: null, memberships: { none: {} } };

export async function deleteIfUnused(user: Pick<User, 'id' | 'email'>) {
  const { count } = await db().user.deleteMany({ where: { id: user.id, ...UNUSED_ACCOUNT } });
  if (count) await endAllSessions(user);
}
