import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { type AdminRole, db, type Invitation, type MemberRole, transaction } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { notFound } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { readBranding } from '@/lib/mail/branding';
import { queueMail } from '@/lib/mail/queue-mail';

// An invitation is to one subscriber's portal or, without a subscriber, to the console.

const VALID_DAYS = 7;

type Grant = { subscriber: { id: string; name: string }; memberRole: MemberRole } | { adminRole: AdminRole };

export const roleOf = (invitation: Pick<Invitation, 'memberRole' | 'adminRole'>) =>
  (invitation.memberRole ?? invitation.adminRole)!;

const linkTo = (token: string) => `${config().APP_URL}/invitation?token=${token}`;

/** Replaces any earlier invitation of the address to the same place. The link that it gives is not the mailed one. */
export async function issueInvitation(actor: Actor, email: string, grant: Grant) {
  const { subscriber, ...roles } = { subscriber: undefined, memberRole: null, adminRole: null, ...grant };
  const subscriberId = subscriber?.id ?? null;
  const [id, copiedToken, mailedToken] = [newId('inv'), newToken(), newToken()];
  const mailed = Boolean(config().SMTP_URL);
  await transaction(async () => {
    await db().invitation.deleteMany({ where: { email, subscriberId } });
    await db().invitation.create({
      data: {
        id,
        email,
        subscriberId,
        ...roles,
        tokenHash: hashToken(copiedToken),
        mailedHash: mailed ? hashToken(mailedToken) : null,
        invitedBy: actor.label,
        expiresAt: new Date(Date.now() + VALID_DAYS * 86_400_000),
      },
    });
    await audit(actor, 'invitation.created', { subscriberId, targetId: id, detail: { email, role: roleOf(roles) } });
    if (!mailed) return;
    const { name } = await readBranding();
    const place = subscriber ? `the ${name} webhooks of ${subscriber.name}` : `the ${name} webhook console`;
    await queueMail({
      kind: 'invitation',
      to: [email],
      subscriberId,
      confidential: true,
      subject: `You are invited to ${place}`,
      heading: 'You are invited',
      blocks: [
        `${actor.label} has invited you to ${place}, with the ${roleOf(roles)} role.`,
        { button: 'Accept the invitation', url: linkTo(mailedToken) },
        {
          note: `The link works for ${VALID_DAYS} days, and is for you alone. If you did not expect it, ignore this mail.`,
        },
      ],
    });
  });
  return { id, email, link: linkTo(copiedToken), mailed };
}

export async function pendingInvitations(subscriberId: string | null) {
  const invitations = await db().invitation.findMany({
    where: { subscriberId, expiresAt: { gt: new Date() } },
    omit: { tokenHash: true, mailedHash: true },
    orderBy: { email: 'asc' },
  });
  return invitations.map((invitation) => ({ ...invitation, role: roleOf(invitation) }));
}

/** Someone who can no longer invite must not get back in through a link that they made earlier. */
export async function revokeInvitationsBy(email: string, subscriberId?: string) {
  await db().invitation.deleteMany({ where: { invitedBy: email, ...(subscriberId && { subscriberId }) } });
}

/** `subscriberRef` is null for an invitation to the console. */
export async function revokeInvitation(actor: Actor, subscriberRef: string | null, id: string) {
  if (subscriberRef === null) authorize(actor, 'manageInstall');
  const subscriberId =
    subscriberRef === null ? null : (await reachSubscriber(actor, 'manageMembers', subscriberRef)).id;
  await transaction(async () => {
    const invitation = await db().invitation.findFirst({ where: { id, subscriberId } });
    if (!invitation) throw notFound('Invitation');
    await db().invitation.deleteMany({ where: { id } });
    await audit(actor, 'invitation.revoked', { subscriberId, targetId: id, detail: { email: invitation.email } });
  });
}
