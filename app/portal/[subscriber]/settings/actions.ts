'use server';

import { act } from '@/app/_lib/act';
import { list, text } from '@/app/_lib/form-data';
import { revokeInvitation } from '@/lib/operations/members/invitations';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { setMemberRole } from '@/lib/operations/members/set-member-role';
import { updateSubscriber } from '@/lib/operations/subscribers/update-subscriber';

export async function invite(subscriber: string, form: FormData) {
  const input = { email: text(form, 'email'), role: text(form, 'role') };
  return act((actor) => inviteMember(actor, subscriber, input), { reply: (invited) => invited });
}

export async function setRole(subscriber: string, user: string, role: string | null) {
  return act((actor) => setMemberRole(actor, { subscriber, user }, role));
}

export async function revoke(subscriber: string, id: string) {
  return act((actor) => revokeInvitation(actor, subscriber, id));
}

export async function saveAlertEmails(subscriber: string, form: FormData) {
  return act((actor) => updateSubscriber(actor, subscriber, { alertEmails: list(form, 'alertEmails') }));
}
