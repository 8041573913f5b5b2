import { afterAll, beforeEach, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { db } from '@/lib/db/client';
import { stateOf } from '@/lib/mail/mail-state';
import { sendDueMail, sendMailNow } from '@/lib/mail/send-due-mail';
import { readInvitation } from '@/lib/operations/members/accept-invitation';
import { revokeInvitation } from '@/lib/operations/members/invitations';
import { listMembers } from '@/lib/operations/members/list-members';
import { copyInvitationLink, resendInvitation } from '@/lib/operations/members/renew-invitation';
import { setMemberRole } from '@/lib/operations/members/set-member-role';
import { requestLink } from '@/lib/operations/sign-in/request-link';
import { openInProcess } from '../support/in-process';
import { refusing, startSmtp } from '../support/smtp';
import { invite, join, newAddress, newSubscriber, tokenIn } from './people';

const refusals = new Map();
const smtp = await startSmtp(refusing(refusals));
await openInProcess({ SMTP_URL: smtp.url, MAIL_FROM: 'hooks@example.com' });
afterAll(smtp.stop);

let subscriber;
beforeEach(async () => {
  smtp.mails.length = 0;
  await db().mail.deleteMany();
  subscriber = await newSubscriber();
});

async function sendAll() {
  await db().mail.updateMany({ data: { dueAt: new Date(0) } });
  return sendDueMail(60_000);
}

const mailOnRow = async () => (await listMembers(SYSTEM, subscriber)).invitations[0].mail;
const works = async (token) => Boolean(await readInvitation(null, token));

test('a refused invitation is tried once, says so on its row, and can be sent again', async () => {
  const email = newAddress();
  refusals.set(email, 550);
  const { id, copied, mailed } = await invite(subscriber, email);
  expect(await mailOnRow()).toEqual({ state: 'waiting', answer: null });
  await sendAll();
  expect(await mailOnRow()).toEqual({ state: 'refused', answer: '550 Not now, or not here' });
  refusals.clear();
  expect(await sendAll()).toBe(0);

  await resendInvitation(SYSTEM, subscriber, id);
  expect(await sendAll()).toBe(1);
  expect(await mailOnRow()).toEqual({ state: 'sent', answer: null });
  const resent = tokenIn(smtp.mails[0].text);
  expect(await Promise.all([copied, mailed, resent].map(works))).toEqual([true, false, true]);
});

test('a copied link replaces the last, proves no address, and ends with its maker’s right to invite', async () => {
  const owner = await join(subscriber, { role: 'owner' });
  const { email } = await join(await newSubscriber());
  const { id, copied, mailed } = await invite(subscriber, email, 'owner');
  const again = tokenIn(await copyInvitationLink(owner.actor, subscriber, id));
  expect(await Promise.all([copied, mailed].map(works))).toEqual([false, true]);
  expect(await readInvitation(owner.actor, again)).toMatchObject({ step: 'signIn' });
  await setMemberRole(SYSTEM, { subscriber, user: owner.actor.id }, 'member');
  expect(await works(again)).toBe(false);
});

test.each([
  ['resend', resendInvitation],
  ['copy', copyInvitationLink],
])('only those who may invite there may %s', async (_name, renew) => {
  const other = await newSubscriber();
  const [member, stranger] = [await join(subscriber), await join(other, { role: 'owner' })];
  const { id } = await invite(subscriber, newAddress());
  await expect(renew(member.actor, subscriber, id)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(renew(stranger.actor, other, id)).rejects.toMatchObject({ code: 'not_found' });
  await expect(renew(stranger.actor, null, id)).rejects.toMatchObject({ code: 'forbidden' });
});

test('after an outage, only links that still work are mailed', async () => {
  const { email: forgetful } = await join(await newSubscriber());
  await smtp.stop();
  const email = newAddress();
  await invite(subscriber, email);
  await sendAll();
  // The error names the publisher's mail server, which is not for a subscriber to see.
  expect(await mailOnRow()).toEqual({ state: 'retrying', answer: null });

  const { mailed } = await invite(subscriber, email);
  await revokeInvitation(SYSTEM, subscriber, (await invite(subscriber, newAddress())).id);
  const { id } = await invite(subscriber, newAddress());
  await db().invitation.update({ where: { id }, data: { expiresAt: new Date(0) } });
  const late = await requestLink({ purpose: 'reset', email: forgetful });
  await db().signInToken.updateMany({ data: { expiresAt: new Date(0) } });

  await smtp.restart();
  await sendMailNow(late);
  await sendAll();
  expect(smtp.mails.map(({ text }) => tokenIn(text))).toEqual([mailed]);
  expect(stateOf(await db().mail.findUnique({ where: { id: late } }))).toBe('withdrawn');
  expect(await db().mail.count({ where: { status: 'pending' } })).toBe(0);
});
