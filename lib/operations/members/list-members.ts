import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { db } from '@/lib/db/client';
import { pendingInvitations } from './invitations';
import { PERSON } from './person';

export async function listMembers(actor: Actor, subscriberRef: string) {
  const { id: subscriberId } = await reachSubscriber(actor, 'readMembers', subscriberRef);
  const memberships = await db().membership.findMany({
    where: { subscriberId },
    select: { role: true, user: { select: PERSON } },
    orderBy: { user: { email: 'asc' } },
  });
  return {
    people: memberships.map(({ role, user }) => ({ ...user, role })),
    invitations: await pendingInvitations(subscriberId),
  };
}
