import { expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { actorOfSession } from '@/lib/access/sessions';
import { db } from '@/lib/db/client';
import { createAdmin } from '@/lib/operations/admins/create-admin';
import { inviteAdmin } from '@/lib/operations/admins/invite-admin';
import { setAdminRole } from '@/lib/operations/admins/set-admin-role';
import { acceptInvitation } from '@/lib/operations/members/accept-invitation';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { setMemberRole } from '@/lib/operations/members/set-member-role';
import { openInProcess } from '../support/in-process';
import { invite, join, MAIL_SETTINGS, newAddress, newSubscriber, PASSWORD, tokenIn } from './people';

await openInProcess(MAIL_SETTINGS);
await createAdmin(SYSTEM, { email: newAddress(), password: PASSWORD });

async function ownerWhoIsAlso(role) {
  const [own, other] = [await newSubscriber(), await newSubscriber()];
  const { email, actor, session } = await join(own, { role: 'owner' });
  await acceptInvitation(actor, tokenIn((await inviteAdmin(SYSTEM, { email, role })).link));
  return { own, other, actor: await actorOfSession(session) };
}

const placesInvitedTo = async ({ label }) =>
  (await db().invitation.findMany({ where: { invitedBy: label } })).map(({ subscriberId }) => subscriberId);

test('a refusal says in plain words what the role cannot do', async () => {
  const subscriber = await newSubscriber();
  const { actor } = await join(subscriber);
  await expect(inviteMember(actor, subscriber, { email: newAddress(), role: 'owner' })).rejects.toThrow(
    'Your role does not allow this. It cannot invite, change or remove members.',
  );
});

test('an owner who is also support has both roles’ rights, each in its place', async () => {
  const { own, other, actor } = await ownerWhoIsAlso('support');
  const where = (permission) => [own, other, undefined].map((subscriber) => can(actor, permission, subscriber));
  expect(where('manageMembers')).toEqual([true, false, false]);
  expect(where('revealSecrets')).toEqual([true, false, false]);
  expect(where('dismiss')).toEqual([true, true, true]);
  expect(where('manageSubscribers')).toEqual([false, false, false]);
  await expect(setMemberRole(actor, { subscriber: own, user: actor.id }, null)).rejects.toThrow('the only owner');

  await invite(own, newAddress(), 'member', actor);
  await setAdminRole(SYSTEM, actor.id, null);
  expect(await placesInvitedTo(actor)).toEqual([own]);
});

test('losing a role ends only the invitations that the remaining roles could not make', async () => {
  const { own, other, actor } = await ownerWhoIsAlso('admin');
  for (const subscriber of [own, other]) await invite(subscriber, newAddress(), 'member', actor);
  await inviteAdmin(actor, { email: newAddress(), role: 'admin' });
  const membership = { subscriber: own, user: actor.id };

  await setMemberRole(SYSTEM, membership, 'viewer');
  expect(await placesInvitedTo(actor)).toHaveLength(3);
  await setMemberRole(SYSTEM, membership, 'owner');
  await setAdminRole(SYSTEM, actor.id, 'support');
  expect(await placesInvitedTo(actor)).toEqual([own]);
  await setMemberRole(SYSTEM, membership, null);
  expect(await placesInvitedTo(actor)).toEqual([]);
});
