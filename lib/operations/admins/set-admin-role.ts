import { deleteIfUnused } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { HookwellError, notFound, parse } from '@/lib/errors';
import { revokeInvitationsBy } from '@/lib/operations/members/invitations';
import { adminRole, hasAdmin, lockAdmins } from './admin-role';

/** A role of null removes the admin. */
export async function setAdminRole(actor: Actor, id: string, input: string | null) {
  authorize(actor, 'manageInstall');
  const role = parse(adminRole.nullable(), input);
  await transaction(async () => {
    await lockAdmins();
    const user = await db().user.findUnique({ where: { id } });
    if (!user?.adminRole) throw notFound('Admin');
    await db().user.update({ where: { id }, data: { adminRole: role } });
    if (!(await hasAdmin())) throw new HookwellError('conflict', 'This is the only admin. Add another first.');
    await revokeInvitationsBy(user.email);
    await deleteIfUnused(user);
    const detail = { email: user.email, role: role ?? user.adminRole };
    await audit(actor, role ? 'admin.updated' : 'admin.removed', { targetId: id, detail });
  });
}
