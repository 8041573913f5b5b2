import { db, type User } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import type { Actor, MemberRoles } from './actor';

export const SESSION_MS = 30 * 86_400_000;

/** Gives the token for the browser's cookie. The row behind it is what lets a session be ended from here. */
export async function startSession(userId: string) {
  const token = newToken();
  await db().session.create({ data: { id: hashToken(token), userId, expiresAt: new Date(Date.now() + SESSION_MS) } });
  await db().user.update({ where: { id: userId }, data: { lastSignInAt: new Date() } });
  return token;
}

export async function endSession(token: string) {
  await db().session.deleteMany({ where: { id: hashToken(token) } });
}

/** Signs a person out everywhere, and voids the links that could sign them in again. */
export async function endAllSessions({ id, email }: Pick<User, 'id' | 'email'>) {
  await db().signInToken.deleteMany({ where: { email } });
  await db().session.deleteMany({ where: { userId: id } });
}

export function actorOfUser(
  { id, email, adminRole }: Pick<User, 'id' | 'email' | 'adminRole'>,
  roles: MemberRoles = {},
): Actor {
  const person = { id, label: email, roles };
  return adminRole ? { ...person, kind: 'admin', role: adminRole } : { ...person, kind: 'member' };
}

/** The person behind a session, with the roles that they hold now; null once it has ended. */
export async function actorOfSession(token: string): Promise<Actor | null> {
  const user = await db().user.findFirst({
    where: { sessions: { some: { id: hashToken(token), expiresAt: { gt: new Date() } } } },
    include: { memberships: { where: { subscriber: { deletedAt: null } } } },
  });
  return user && actorOfUser(user, Object.fromEntries(user.memberships.map((one) => [one.subscriberId, one.role])));
}
