import { z } from 'zod';
import { openAccount, replacePassword } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { hashPassword, newPassword, verifyPassword } from '@/lib/access/passwords';
import { limit } from '@/lib/access/rate-limit';
import { issueToken } from '@/lib/access/sign-in-tokens';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { invalid, notFound, parse } from '@/lib/errors';
import { LIMIT_WINDOW_MS } from './sign-in-with-password';

const schema = z.object({ current: z.string().max(1024), password: newPassword });

async function ownAccount(actor: Actor) {
  const user = await db().user.findUnique({ where: { id: actor.id } });
  if (!user) throw notFound('Account');
  return user;
}

export const hasPassword = async (actor: Actor) => Boolean((await ownAccount(actor)).passwordHash);

/** Ends the account's sessions, and gives a ticket for a new one. */
export async function changePassword(actor: Actor, input: z.input<typeof schema>) {
  const { current, password } = parse(schema, input);
  const { id, email, passwordHash: before, emailVerifiedAt } = await ownAccount(actor);
  await limit(`password change for ${id}`, 10, LIMIT_WINDOW_MS);
  const wrong = invalid('current', 'This is not your present password.');
  if (before && !(await verifyPassword(current, before))) throw wrong;
  const passwordHash = await hashPassword(password);
  return transaction(async () => {
    const user = await openAccount(email);
    if (user.passwordHash !== before) throw wrong;
    await replacePassword(user, passwordHash, { proved: Boolean(emailVerifiedAt) });
    await audit(actor, 'password.changed', { targetId: id });
    return issueToken('ticket', email);
  });
}
