import { db, type User } from '@/lib/db/client';
import { newId } from '@/lib/ids';
import { endAllSessions } from './sessions';

// Anyone who may invite can copy the link and open an account under any address. So an account counts as its address's
// only once that is proved: by a mailed link, the identity provider or the operator. Proof evicts whoever came before.

/** Finds or creates the account, and locks it until the transaction ends. */
export const openAccount = (email: string) =>
  db().user.upsert({ where: { email }, create: { id: newId('usr'), email }, update: { email } });

/** An account that reaches nothing cannot sign in, and its address may be invited afresh. */
export const findAccount = (email: string) =>
  db().user.findFirst({
    where: {
      email,
      OR: [{ adminRole: { not: null } }, { memberships: { some: { subscriber: { deletedAt: null } } } }],
    },
  });

/** Also signs everyone out of the account. `proved` says whether whoever chose the password owns the address. */
export async function replacePassword(user: User, passwordHash: string | null, { proved }: { proved: boolean }) {
  const emailVerifiedAt = proved ? (user.emailVerifiedAt ?? new Date()) : null;
  await db().user.update({ where: { id: user.id }, data: { passwordHash, emailVerifiedAt } });
  await endAllSessions(user);
}

/** A password from before the first proof may be someone else's, so it is dropped. */
export async function proveAddress(user: User) {
  if (!user.emailVerifiedAt) await replacePassword(user, null, { proved: true });
}

/** Call it after taking a role away. */
export async function deleteIfUnused(user: User) {
  await openAccount(user.email);
  if (await findAccount(user.email)) return;
  await endAllSessions(user);
  await db().user.delete({ where: { id: user.id } });
}
