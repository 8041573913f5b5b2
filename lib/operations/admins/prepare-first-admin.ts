import { z } from 'zod';
import { SYSTEM } from '@/lib/access/actor';
import { newPassword } from '@/lib/access/passwords';
import { issueToken } from '@/lib/access/sign-in-tokens';
import { config } from '@/lib/config';
import { transaction } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { hasAdmin, lockAdmins } from './admin-role';
import { createAdmin } from './create-admin';

/** While there is no admin, creates the one in ADMIN_EMAIL or else gives a link to the set-up page. */
export function prepareFirstAdmin(): Promise<string | null> {
  const { ADMIN_EMAIL, APP_URL } = config();
  return transaction(async () => {
    await lockAdmins();
    if (await hasAdmin()) return null;
    if (!ADMIN_EMAIL) return `${APP_URL}/setup?token=${await issueToken('setup', null)}`;
    const { ADMIN_PASSWORD } = parse(z.object({ ADMIN_PASSWORD: newPassword }), config());
    await createAdmin(SYSTEM, { email: ADMIN_EMAIL, password: ADMIN_PASSWORD });
    return null;
  });
}
