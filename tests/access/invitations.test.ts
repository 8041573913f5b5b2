import { describe, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { actorOfSession } from '@/lib/access/sessions';
import { db } from '@/lib/db/client';
import { createAdmin } from '@/lib/operations/admins/create-admin';
import { inviteAdmin } from '@/lib/operations/admins/invite-admin';
import { listAdmins } from '@/lib/operations/admins/list-admins';
import { setAdminRole } from '@/lib/operations/admins/set-admin-role';
import { updateBranding } from '@/lib/operations/branding/update-branding';
import { acceptInvitation, readInvitation } from '@/lib/operations/members/accept-invitation';
import { revokeInvitation } from '@/lib/operations/members/invitations';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { listMembers } from '@/lib/operations/members/list-members';
import { setMemberRole } from '@/lib/operations/members/set-member-role';
import { getMail } from '@/lib/operations/outbox/get-mail';
import { listMail } from '@/lib/operations/outbox/list-mail';
import { sendTestMail } from '@/lib/operations/outbox/send-test-mail';
import { requestLink } from '@/lib/operations/sign-in/request-link';
import { signInWithLink } from '@/lib/operations/sign-in/sign-in-with-link';
import { signInWithPassword } from '@/lib/operations/sign-in/sign-in-with-password';
import { signInWithProvider } from '@/lib/operations/sign-in/sign-in-with-provider';
import { openInProcess } from '../support/in-process';
import { invite, join, MAIL_SETTINGS, mailedToken, newAddress, newSubscriber, PASSWORD, tokenIn } from './people';

await openInProcess(MAIL_SETTINGS);

const refused = (operation, code) => expect(operation).rejects.toMatchObject({ code });
const another = { password: 'another password' };

describe('a copied link', () => {
  test('cannot take over an account, which must sign in to accept it', async () => {
    const [first, second] = [await newSubscriber(), await newSubscriber()];
    const person = await join(first);
    const inviter = await join(second, { role: 'owner' });
    const { copied } = await invite(second, person.email, 'viewer', inviter.actor);
    await refused(acceptInvitation(null, copied, another), 'forbidden');
    await refused(acceptInvitation(inviter.actor, copied, another), 'forbidden');

    expect((await acceptInvitation(person.actor, copied)).ticket).toBeUndefined();
    expect(await actorOfSession(person.session)).toMatchObject({ roles: { [first]: 'member', [second]: 'viewer' } });
  });

  test('cannot take over an admin', async () => {
    const { email } = await createAdmin(SYSTEM, { email: newAddress(), password: PASSWORD, role: 'support' });
    const { copied } = await invite(await newSubscriber(), email);
    await refused(acceptInvitation(null, copied, another), 'forbidden');
  });

  const proofs = {
    'a mailed invitation': async ({ email }) =>
      acceptInvitation(null, (await invite(await newSubscriber(), email)).mailed, another),
    'a mailed sign-in link': async ({ email }) => {
      await requestLink({ purpose: 'sign-in', email });
      await signInWithLink(await mailedToken(email));
    },
    'the identity provider': async ({ email }) => {
      await inviteAdmin(SYSTEM, { email, role: 'support' });
      await signInWithProvider({ email, email_verified: true });
    },
    'the operator': ({ email }) => createAdmin(SYSTEM, { email, role: 'support', ...another }),
    'a second copied link': async ({ email, actor }) => {
      const { copied } = await invite(await newSubscriber(), email);
      await refused(acceptInvitation(actor, copied, { password: PASSWORD }), 'invalid');
      await acceptInvitation(actor, copied, another);
    },
  };

  test.each(Object.keys(proofs))('leaves an inviter who used it with nothing, after %s', async (proof) => {
    const claimed = await join(await newSubscriber(), { by: 'copied' });
    await proofs[proof](claimed);
    expect(await actorOfSession(claimed.session)).toBeNull();
    await refused(signInWithPassword({ email: claimed.email, password: PASSWORD }), 'unauthorized');
  });

  test('gives nothing of a later invitation until that is accepted', async () => {
    const subscriber = await newSubscriber();
    const claimed = await join(subscriber, { by: 'copied' });
    await invite(await newSubscriber(), claimed.email);
    await inviteAdmin(SYSTEM, { email: claimed.email, role: 'admin' });
    expect((await actorOfSession(claimed.session)).roles).toEqual({ [subscriber]: 'member' });
  });
});

test('an invitation survives a bad password, works once, and ends when replaced, revoked or expired', async () => {
  const [subscriber, email] = [await newSubscriber(), newAddress()];
  const replaced = await invite(subscriber, email);
  const revoked = await invite(subscriber, email);
  await revokeInvitation(SYSTEM, subscriber, revoked.id);
  const expired = await invite(subscriber, newAddress());
  await db().invitation.update({ where: { id: expired.id }, data: { expiresAt: new Date(0) } });
  for (const { mailed } of [replaced, revoked, expired]) expect(await readInvitation(null, mailed)).toBeNull();

  const { copied, mailed } = await invite(subscriber, email);
  await refused(acceptInvitation(null, copied, { password: 'short' }), 'invalid');
  const outcomes = await Promise.allSettled([copied, mailed].map((token) => acceptInvitation(null, token, another)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await refused(inviteMember(SYSTEM, subscriber, { email: ` ${email.toUpperCase()} `, role: 'owner' }), 'conflict');
});

test('a removed owner loses their session and the invitations that they made, but the last owner stays', async () => {
  const subscriber = await newSubscriber();
  const [leaving, staying] = [await join(subscriber, { role: 'owner' }), await join(subscriber, { role: 'owner' })];
  const { copied } = await invite(subscriber, newAddress(), 'owner', leaving.actor);
  await setMemberRole(staying.actor, { subscriber, user: leaving.actor.id }, null);
  expect(await actorOfSession(leaving.session)).toBeNull();
  expect(await readInvitation(null, copied)).toBeNull();
  await refused(setMemberRole(staying.actor, { subscriber, user: staying.actor.id }, 'viewer'), 'conflict');
});

test('two admins cannot remove each other at once', async () => {
  const admins = [];
  while (admins.length < 2) admins.push(await createAdmin(SYSTEM, { email: newAddress(), password: PASSWORD }));
  await Promise.allSettled(admins.map(({ id }) => setAdminRole(SYSTEM, id, null)));
  expect(await db().user.count({ where: { adminRole: 'admin' } })).toBe(1);
});

test('only owners manage members, only their own, and only admins manage the install', async () => {
  const [subscriber, other] = [await newSubscriber(), await newSubscriber()];
  const [member, stranger] = [await join(subscriber), await join(other, { role: 'owner' })];
  const pending = await invite(subscriber, newAddress());
  const { link } = await inviteAdmin(SYSTEM, { email: newAddress(), role: 'support' });
  const { ticket } = await acceptInvitation(null, tokenIn(link), another);
  const support = await actorOfSession(await signInWithLink(ticket));
  const toConsole = await inviteAdmin(SYSTEM, { email: newAddress(), role: 'admin' });

  for (const [actor, code] of [
    [member.actor, 'forbidden'],
    [support, 'forbidden'],
    [stranger.actor, 'not_found'],
  ]) {
    await refused(inviteMember(actor, subscriber, { email: newAddress(), role: 'owner' }), code);
    await refused(setMemberRole(actor, { subscriber, user: member.actor.id }, 'owner'), code);
    await refused(revokeInvitation(actor, subscriber, pending.id), code);
    await refused(inviteAdmin(actor, { email: newAddress(), role: 'admin' }), 'forbidden');
    await refused(setAdminRole(actor, support.id, 'admin'), 'forbidden');
    await refused(revokeInvitation(actor, null, toConsole.id), 'forbidden');
    await refused(createAdmin(actor, { email: newAddress(), password: PASSWORD }), 'forbidden');
    await refused(updateBranding(actor, { name: 'Mine', accent: '#000', replyTo: null }), 'forbidden');
    await refused(sendTestMail(actor, { to: newAddress() }), 'forbidden');
  }
  await refused(listMembers(stranger.actor, subscriber), 'not_found');
  await refused(setMemberRole(stranger.actor, { subscriber: other, user: member.actor.id }, null), 'not_found');
  for (const { id } of [pending, toConsole]) await refused(revokeInvitation(stranger.actor, other, id), 'not_found');
  for (const read of [listAdmins, listMail, (actor) => getMail(actor, 'mail_1')])
    await refused(read(stranger.actor), 'forbidden');
});
