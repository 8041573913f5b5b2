'use server';

import { afterRoleChange } from '@/app/_components/people/leaving';
import { act } from '@/app/_lib/act';
import { actOnEdit } from '@/app/_lib/edit';
import { list, text } from '@/app/_lib/form-data';
import { revokeInvitation } from '@/lib/operations/members/invitations';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { copyInvitationLink, resendInvitation } from '@/lib/operations/members/renew-invitation';
import { setMemberRole } from '@/lib/operations/members/set-member-role';
import { editSubscriber } from '@/lib/operations/subscribers/edit-subscriber';

export async function invite(subscriber: string, form: FormData) {
  const input = { email: text(form, 'email'), role: text(form, 'role') };
  return act((actor) => inviteMember(actor, subscriber, input), { reply: (invited) => invited });
}

export async function setRole(subscriber: string, user: string, role: string | null) {
  return act((actor) => setMemberRole(actor, { subscriber, user }, role), await afterRoleChange(user, role));
}

export async function resend(subscriber: string, id: string) {
  return act((actor) => resendInvitation(actor, subscriber, id), { success: 'A new mail is queued' });
}

export async function copyLink(subscriber: string, id: string) {
  return act((actor) => copyInvitationLink(actor, subscriber, id), { reply: (link) => link });
}

export async function revoke(subscriber: string, id: string) {
  return act((actor) => revokeInvitation(actor, subscriber, id));
}

export async function saveAlertEmails(subscriber: string, form: FormData) {
  const read = (values: FormData) => ({ alertEmails: list(values, 'alertEmails') });
  return actOnEdit(form, read, (actor, edit) => editSubscriber(actor, subscriber, edit));
}
