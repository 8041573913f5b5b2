import type { z } from 'zod';
import { SYSTEM } from '@/lib/access/actor';
import { findToken, issueToken, spendToken, spentLink } from '@/lib/access/sign-in-tokens';
import { db, transaction } from '@/lib/db/client';
import { hasAdmin, lockAdmins } from './admin-role';
import { createAdmin, type newAdmin } from './create-admin';

export const canSetUp = async (token: string) => Boolean(await findToken(token, 'setup')) && !(await hasAdmin());

/** Gives a ticket that signs the new admin in. */
export function setUpFirstAdmin(token: string, input: Omit<z.input<typeof newAdmin>, 'role'>) {
  return transaction(async () => {
    await lockAdmins();
    await spendToken(token, 'setup');
    if (await hasAdmin()) throw spentLink();
    const { email } = await createAdmin(SYSTEM, { ...input, role: 'admin' });
    await db().signInToken.deleteMany({ where: { purpose: 'setup' } });
    return issueToken('ticket', email);
  });
}
