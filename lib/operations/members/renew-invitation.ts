import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { db, transaction } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { HookwellError } from '@/lib/errors';
import { limitInvitations, linkTo, lockInvitation, mailInvitation, reachPlace } from './invitations';

// Only a hash of each link is stored, so neither can be had again: a new one takes its place, and the other stays.

/** Mails a new link, and starts the invitation's days anew. */
export async function resendInvitation(actor: Actor, subscriberRef: string | null, id: string) {
  const subscriberId = await reachPlace(actor, subscriberRef);
  if (!config().SMTP_URL) throw new HookwellError('unavailable', 'This server does not send mail. Copy the link.');
  await transaction(async () => {
    const invitation = await lockInvitation(subscriberId, id);
    // Only a mail that is queued counts, so the count may be undone with it.
    await limitInvitations(actor, subscriberId);
    await mailInvitation(invitation);
    await audit(actor, 'invitation.resent', { subscriberId, targetId: id, detail: { email: invitation.email } });
  });
}

/** Gives a new link to copy. Its maker becomes the inviter, so that it ends when they lose the right to invite. */
export async function copyInvitationLink(actor: Actor, subscriberRef: string | null, id: string) {
  const subscriberId = await reachPlace(actor, subscriberRef);
  const token = newToken();
  await transaction(async () => {
    const { email } = await lockInvitation(subscriberId, id);
    await db().invitation.update({ where: { id }, data: { tokenHash: hashToken(token), invitedBy: actor.label } });
    await audit(actor, 'invitation.copied', { subscriberId, targetId: id, detail: { email } });
  });
  return linkTo(token);
}
