import { z } from 'zod';
import { findAccount, openAccount, replacePassword } from '@/lib/access/accounts';
import type { Actor } from '@/lib/access/actor';
import { hashPassword, newPassword, verifyPassword } from '@/lib/access/passwords';
import { actorOfUser } from '@/lib/access/sessions';
import { issueToken, spentLink } from '@/lib/access/sign-in-tokens';
import { audit } from '@/lib/audit/audit';
import { db, type Invitation, transaction, type User } from '@/lib/db/client';
import { hashToken } from '@/lib/encryption';
import { HookwellError, invalid, parse } from '@/lib/errors';
import { roleOf } from './invitations';
import { personName } from './person';

async function findInvitation(token: string) {
  const hash = hashToken(token);
  const invitation = await db().invitation.findFirst({
    where: { OR: [{ tokenHash: hash }, { mailedHash: hash }], expiresAt: { gt: new Date() } },
    include: { subscriber: true },
  });
  return invitation && !invitation.subscriber?.deletedAt
    ? { ...invitation, mailed: invitation.mailedHash === hash }
    : null;
}

/** What the holder of a link must do. A copied link proves nothing, since the inviter has it too. */
function stepFor(actor: Actor | null, account: User | null, mailed: boolean) {
  if (!account) return 'choosePassword';
  if (!mailed && actor?.id !== account.id) return 'signIn';
  if (account.emailVerifiedAt) return 'confirm';
  // An earlier inviter may have opened this account and passed its password on.
  return 'changePassword';
}

/** Null for a link that is unknown, used, revoked or expired. Changes nothing. */
export async function readInvitation(actor: Actor | null, token: string) {
  const invitation = await findInvitation(token);
  if (!invitation) return null;
  const { email, invitedBy, subscriber, mailed } = invitation;
  const step = stepFor(actor, await findAccount(email), mailed);
  return { email, invitedBy, subscriberName: subscriber?.name, role: roleOf(invitation), step } as const;
}

/** Uses the invitation up and gives its role. Call it in a transaction, once it is known who `user` is. */
export async function grantInvitation(invitation: Invitation, user: User) {
  const { id, subscriberId, memberRole, adminRole } = invitation;
  if (!(await db().invitation.deleteMany({ where: { id } })).count) throw spentLink();
  if (subscriberId && memberRole) {
    await db().membership.createMany({
      data: { userId: user.id, subscriberId, role: memberRole },
      skipDuplicates: true,
    });
  } else {
    await db().user.updateMany({ where: { id: user.id, adminRole: null }, data: { adminRole } });
  }
  const detail = { email: user.email, role: roleOf(invitation) };
  await audit(actorOfUser({ ...user, adminRole }), 'invitation.accepted', { subscriberId, targetId: id, detail });
}

const newcomer = z.object({ password: newPassword, name: personName });

/**
 * Gives a ticket, which signs in, to someone who chose a password. An account that has proved its address gets none:
 * the invitation lasts for days and may be forwarded, so it must not open all else that the account reaches.
 */
export function acceptInvitation(actor: Actor | null, token: string, input: Partial<z.input<typeof newcomer>> = {}) {
  return transaction(async () => {
    const invitation = await findInvitation(token);
    if (!invitation) throw spentLink();
    const { email, mailed, subscriberId } = invitation;
    const user = await openAccount(email);
    const step = stepFor(actor, await findAccount(email), mailed);
    if (step === 'signIn') throw new HookwellError('forbidden', `Sign in as ${email} to accept this invitation.`);
    if (step !== 'confirm') {
      const { password, name } = parse(newcomer, input);
      if (step === 'changePassword' && !mailed && (await verifyPassword(password, user.passwordHash))) {
        throw invalid('password', 'Choose a password other than your present one.');
      }
      await replacePassword(user, await hashPassword(password), { proved: mailed });
      if (name) await db().user.update({ where: { id: user.id }, data: { name } });
    }
    await grantInvitation(invitation, user);
    const ticket = step === 'confirm' ? undefined : await issueToken('ticket', email);
    return { subscriberId, email, ticket, mustSignIn: !ticket && actor?.id !== user.id };
  });
}
