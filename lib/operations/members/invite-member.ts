import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { db, MemberRole } from '@/lib/db/client';
import { conflict, parse } from '@/lib/errors';
import { email } from '@/lib/operations/fields';
import { issueInvitation, limitInvitations } from './invitations';

export const memberRole = z.enum(MemberRole, 'Choose owner, member or viewer.');

export const newMember = z.object({ email, role: memberRole });

export async function inviteMember(actor: Actor, subscriberRef: string, input: { email: string; role: string }) {
  const subscriber = await reachSubscriber(actor, 'manageMembers', subscriberRef);
  const { email, role } = parse(newMember, input);
  if (await db().membership.count({ where: { subscriberId: subscriber.id, user: { email } } })) {
    throw conflict('email', `${email} is a member already.`);
  }
  await limitInvitations(actor, subscriber.id);
  return issueInvitation(actor, email, { subscriberId: subscriber.id, memberRole: role });
}
