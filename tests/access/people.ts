import { randomUUID } from 'node:crypto';
import { SYSTEM } from '@/lib/access/actor';
import { actorOfSession } from '@/lib/access/sessions';
import { db } from '@/lib/db/client';
import { unseal } from '@/lib/encryption';
import { acceptInvitation } from '@/lib/operations/members/accept-invitation';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { signInWithLink } from '@/lib/operations/sign-in/sign-in-with-link';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';

/** These tests read mail in the outbox and never send it, so nothing connects here. */
export const MAIL_SETTINGS = { SMTP_URL: 'smtp://mail.invalid', MAIL_FROM: 'hooks@example.com' };

export const PASSWORD = 'the first password';

export const newAddress = () => `${randomUUID()}@example.com`;

export const newSubscriber = async () => (await createSubscriber(SYSTEM, { name: 'Acme' })).id;

export const tokenIn = (text) => /token=([\w-]+)/.exec(text)[1];

export async function mailedToken(email) {
  const mail = await db().mail.findFirstOrThrow({ where: { recipients: { has: email } }, orderBy: { id: 'desc' } });
  return tokenIn(JSON.parse(unseal(mail.sealedBody)).text);
}

export async function invite(subscriber, email, role = 'member', inviter = SYSTEM) {
  const { id, link } = await inviteMember(inviter, subscriber, { email, role });
  return { id, copied: tokenIn(link), mailed: await mailedToken(email) };
}

/** A new member, signed in, who came by the mailed or the copied link. */
export async function join(subscriber, { role = 'member', by = 'mailed' } = {}) {
  const email = newAddress();
  const links = await invite(subscriber, email, role);
  const { ticket } = await acceptInvitation(null, links[by], { password: PASSWORD });
  const session = await signInWithLink(ticket);
  return { email, session, actor: await actorOfSession(session) };
}
