import { z } from 'zod';
import { findAccount } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { conflict, parse } from '@/lib/errors';
import { email } from '@/lib/operations/fields';
import { issueInvitation } from '@/lib/operations/members/invitations';
import { adminRole } from './admin-role';

const schema = z.object({ email, role: adminRole });

export async function inviteAdmin(actor: Actor, input: { email: string; role: string }) {
  authorize(actor, 'manageInstall');
  const { email, role } = parse(schema, input);
  if ((await findAccount(email))?.adminRole) throw conflict('email', `${email} is an admin already.`);
  return issueInvitation(actor, email, { subscriberId: null, adminRole: role });
}
