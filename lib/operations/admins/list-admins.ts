import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db } from '@/lib/db/client';
import { pendingInvitations } from '@/lib/operations/members/invitations';
import { PERSON } from '@/lib/operations/members/person';

export async function listAdmins(actor: Actor) {
  authorize(actor, 'readInstall');
  const admins = await db().user.findMany({
    where: { adminRole: { not: null } },
    select: { ...PERSON, adminRole: true },
    orderBy: { email: 'asc' },
  });
  return {
    people: admins.map(({ adminRole, ...person }) => ({ ...person, role: adminRole! })),
    invitations: await pendingInvitations(null),
  };
}
