import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { limit } from '@/lib/access/rate-limit';
import { reachSubscriber } from '@/lib/access/reach';
import { db, MemberRole } from '@/lib/db/client';
import { conflict, parse } from '@/lib/errors';
import { email } from '@/lib/operations/fields';
import { issueInvitation } from './invitations';

export const memberRole = z.enum(MemberRole, 'Choose owner, member or viewer.');

export const newMember = z.object({ email, role: memberRole });

export async function inviteMember(actor: Actor, subscriberRef: string, input: { email: string; role: string }) {
  const subscriber = await reachSubscriber(actor, 'manageMembers', subscriberRef);
  const { email, role } = parse(newMember, input);
  if (await db().membership.count({ where: { subscriberId: subscriber.id, user: { email } } })) {
    throw conflict('email', `${email} is a member already.`);
  }
  // Invitations go to any address, in the publisher's name.
  if (actor.kind === 'member') await limit(`invite ${subscriber.id}`, 50, 3_600_000);
  return issueInvitation(actor, email, { subscriber, memberRole: role });
}
