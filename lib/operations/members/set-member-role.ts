import { deleteIfUnused } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { db, query, sql, transaction } from '@/lib/db/client';
import { HookwellError, notFound, parse } from '@/lib/errors';
import { revokeInvitationsBy } from './invitations';
import { memberRole } from './invite-member';

/** A role of null removes the member. */
export async function setMemberRole(actor: Actor, ref: { subscriber: string; user: string }, input: string | null) {
  const { id: subscriberId } = await reachSubscriber(actor, 'manageMembers', ref.subscriber);
  const role = parse(memberRole.nullable(), input);
  await transaction(async () => {
    // Two owners who step down at once must not each count on the other.
    await query(
      sql`select 1 from hookwell.membership where subscriber_id = ${subscriberId} order by user_id for update`,
    );
    const where = { userId_subscriberId: { userId: ref.user, subscriberId } };
    const member = await db().membership.findUnique({ where, include: { user: true } });
    if (!member) throw notFound('Member');
    if (member.role === 'owner' && role !== 'owner') {
      const owners = await db().membership.count({ where: { subscriberId, role: 'owner' } });
      if (owners === 1 && !can(actor, 'manageMembers')) {
        throw new HookwellError('conflict', 'You are the only owner. Make someone else an owner first.');
      }
    }
    await (role ? db().membership.update({ where, data: { role } }) : db().membership.delete({ where }));
    await revokeInvitationsBy(member.user.email);
    if (!role) await deleteIfUnused(member.user);
    const detail = { email: member.user.email, role: role ?? member.role };
    await audit(actor, role ? 'member.updated' : 'member.removed', { subscriberId, targetId: ref.user, detail });
  });
}
