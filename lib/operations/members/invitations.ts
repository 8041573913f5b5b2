import type { Actor } from '@/lib/access/actor';
import { authorize, can } from '@/lib/access/permissions';
import { limit } from '@/lib/access/rate-limit';
import { reachSubscriber } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { type AdminRole, db, type Invitation, type Mail, type MemberRole, transaction } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { notFound } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { readBranding } from '@/lib/mail/branding';
import { stateOf } from '@/lib/mail/mail-state';
import { queueMail } from '@/lib/mail/queue-mail';

// An invitation is to one subscriber's portal or, without a subscriber, to the console.

const VALID_DAYS = 7;

const newExpiry = () => new Date(Date.now() + VALID_DAYS * 86_400_000);

type Grant = { subscriberId: string; memberRole: MemberRole } | { subscriberId: null; adminRole: AdminRole };

export const roleOf = (invitation: Pick<Invitation, 'memberRole' | 'adminRole'>) =>
  (invitation.memberRole ?? invitation.adminRole)!;

export const linkTo = (token: string) => `${config().APP_URL}/invitation?token=${token}`;

/** Invitations go to any address, in the publisher's name, so a subscriber's owners may send only so many. */
export async function limitInvitations(actor: Actor, subscriberId: string | null) {
  if (!can(actor, 'manageMembers')) await limit(`invite ${subscriberId}`, 50, 3_600_000);
}

/** Queues a mail with a new link, which replaces the one that was mailed before. */
export async function mailInvitation(invitation: Invitation) {
  const { id, email, subscriberId, invitedBy } = invitation;
  const subscriber = subscriberId && (await db().subscriber.findUnique({ where: { id: subscriberId } }));
  const { name } = await readBranding();
  const place = subscriber ? `the ${name} webhooks of ${subscriber.name}` : `the ${name} webhook console`;
  const token = newToken();
  const mailId = await queueMail({
    kind: 'invitation',
    to: [email],
    subscriberId,
    token,
    subject: `You are invited to ${place}`,
    heading: 'You are invited',
    blocks: [
      `${invitedBy} has invited you to ${place}, with the ${roleOf(invitation)} role.`,
      { button: 'Accept the invitation', url: linkTo(token) },
      {
        note: `The link works for ${VALID_DAYS} days, and is for you alone. If you did not expect it, ignore this mail.`,
      },
    ],
  });
  await db().invitation.update({
    where: { id },
    data: { mailId, mailedHash: hashToken(token), expiresAt: newExpiry() },
  });
}

/** Replaces any earlier invitation of the address to the same place. The link that it gives is not the mailed one. */
export async function issueInvitation(actor: Actor, email: string, grant: Grant) {
  const { subscriberId } = grant;
  const [id, token] = [newId('inv'), newToken()];
  await transaction(async () => {
    await db().invitation.deleteMany({ where: { email, subscriberId } });
    const invitation = await db().invitation.create({
      data: { id, email, ...grant, tokenHash: hashToken(token), invitedBy: actor.label, expiresAt: newExpiry() },
    });
    const detail = { email, role: roleOf(invitation) };
    await audit(actor, 'invitation.created', { subscriberId, targetId: id, detail });
    if (config().SMTP_URL) await mailInvitation(invitation);
  });
  return { id, email, link: linkTo(token) };
}

/** Only a refusal is quoted, as a bounce would be. Other errors describe the publisher's network. */
function describeMail(mail: Mail) {
  const state = stateOf(mail);
  return { state, answer: state === 'refused' ? mail.lastError : null };
}

export async function pendingInvitations(subscriberId: string | null) {
  const invitations = await db().invitation.findMany({
    where: { subscriberId, expiresAt: { gt: new Date() } },
    omit: { tokenHash: true, mailedHash: true },
    orderBy: { email: 'asc' },
  });
  const mails = await db().mail.findMany({ where: { id: { in: invitations.flatMap(({ mailId }) => mailId ?? []) } } });
  const described = new Map(mails.map((mail) => [mail.id, describeMail(mail)]));
  return invitations.map(({ mailId, ...invitation }) => ({
    ...invitation,
    role: roleOf(invitation),
    mail: mailId ? described.get(mailId) : undefined,
  }));
}

/** Call it after taking a role away: where someone can no longer invite, a link of theirs must not let them back in. */
export async function revokeInvitationsBy(email: string) {
  const { adminRole, memberships } = await db().user.findUniqueOrThrow({
    where: { email },
    include: { memberships: { where: { role: 'owner' } } },
  });
  if (adminRole === 'admin') return;
  const owned = memberships.map(({ subscriberId }) => subscriberId);
  await db().invitation.deleteMany({
    where: { invitedBy: email, OR: [{ subscriberId: null }, { subscriberId: { notIn: owned } }] },
  });
}

/** Checks the right to invite, and gives the subscriber's id. Null stands for the console. */
export async function reachPlace(actor: Actor, subscriberRef: string | null) {
  if (subscriberRef !== null) return (await reachSubscriber(actor, 'manageMembers', subscriberRef)).id;
  authorize(actor, 'manageInstall');
  return null;
}

/** Finds an invitation that is still open, and locks it until the transaction ends. */
export async function lockInvitation(subscriberId: string | null, id: string) {
  const where = { id, subscriberId, expiresAt: { gt: new Date() } };
  const [invitation] = await db().invitation.updateManyAndReturn({ where, data: { id } });
  if (!invitation) throw notFound('Invitation');
  return invitation;
}

export async function revokeInvitation(actor: Actor, subscriberRef: string | null, id: string) {
  const subscriberId = await reachPlace(actor, subscriberRef);
  await transaction(async () => {
    const { email } = await lockInvitation(subscriberId, id);
    await db().invitation.delete({ where: { id } });
    await audit(actor, 'invitation.revoked', { subscriberId, targetId: id, detail: { email } });
  });
}
