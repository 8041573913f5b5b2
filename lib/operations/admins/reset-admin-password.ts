import type { z } from 'zod';
import { findAccount, replacePassword } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { hashPassword } from '@/lib/access/passwords';
import { audit } from '@/lib/audit/audit';
import { transaction } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { newAdmin, requireOperator } from './create-admin';

const schema = newAdmin.pick({ email: true, password: true });

/** Also signs the admin out everywhere. */
export async function resetAdminPassword(actor: Actor, input: z.input<typeof schema>) {
  requireOperator(actor);
  const { email, password } = parse(schema, input);
  const passwordHash = await hashPassword(password);
  return transaction(async () => {
    const user = await findAccount(email);
    if (!user?.adminRole) throw new HookwellError('not_found', `No admin has the address ${email}.`);
    await replacePassword(user, passwordHash, { proved: true });
    await audit(actor, 'password.reset', { targetId: user.id, detail: { email } });
    return { id: user.id, email };
  });
}
