import { buffer } from 'node:stream/consumers';
import { SYSTEM } from '@/lib/access/actor';
import type { AdminRole } from '@/lib/db/client';
import { newToken } from '@/lib/encryption';
import { createAdmin } from '@/lib/operations/admins/create-admin';
import { resetAdminPassword } from '@/lib/operations/admins/reset-admin-password';
import { readUtf8 } from '@/lib/utf8';
import { withDatabase } from '../database';
import { print } from '../output';

interface Options {
  passwordStdin?: boolean;
  name?: string;
  role?: AdminRole;
}

/** Never an argument, which other users of the machine and the shell's history would see. */
async function choosePassword({ passwordStdin }: Options) {
  const password = passwordStdin ? readUtf8(await buffer(process.stdin), 'The password') : newToken();
  return { password, shown: passwordStdin ? undefined : password };
}

export async function create(email: string, options: Options) {
  const { password, shown } = await choosePassword(options);
  const input = { email, password, name: options.name, role: options.role };
  const admin = await withDatabase(() => createAdmin(SYSTEM, input), { create: true });
  print({ ...admin, password: shown }, `Created ${admin.email} as ${admin.role}.`, shown && `Password: ${shown}`);
}

export async function resetPassword(email: string, options: Options) {
  const { password, shown } = await choosePassword(options);
  const admin = await withDatabase(() => resetAdminPassword(SYSTEM, { email, password }));
  print({ ...admin, password: shown }, `Reset the password of ${admin.email}.`, shown && `Password: ${shown}`);
}
