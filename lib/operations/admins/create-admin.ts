import { z } from 'zod';
import { openAccount, replacePassword } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { hashPassword, newPassword } from '@/lib/access/passwords';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { conflict, HookwellError, parse } from '@/lib/errors';
import { email } from '@/lib/operations/fields';
import { personName } from '@/lib/operations/members/person';
import { adminRole } from './admin-role';

export const newAdmin = z.object({
  email,
  password: newPassword,
  name: personName,
  role: adminRole.default('admin'),
});

/** Setting another person's password is for whoever runs the server. Admins invite instead. */
export function requireOperator(actor: Actor) {
  if (actor.kind !== 'system') throw new HookwellError('forbidden', 'Only the command line can do this.');
}

export async function createAdmin(actor: Actor, input: z.input<typeof newAdmin>) {
  requireOperator(actor);
  const { email, password, name, role } = parse(newAdmin, input);
  const passwordHash = await hashPassword(password);
  return transaction(async () => {
    const user = await openAccount(email);
    if (user.adminRole) throw conflict('email', `${email} is an admin already.`);
    await replacePassword(user, passwordHash, { proved: true });
    await db().user.update({ where: { id: user.id }, data: { adminRole: role, name: name ?? user.name } });
    await audit(actor, 'admin.created', { targetId: user.id, detail: { email, role } });
    return { id: user.id, email, role };
  });
}
