'use server';

import { afterRoleChange } from '@/app/_components/people/leaving';
import { act } from '@/app/_lib/act';
import { text } from '@/app/_lib/form-data';
import { inviteAdmin } from '@/lib/operations/admins/invite-admin';
import { setAdminRole } from '@/lib/operations/admins/set-admin-role';
import { revokeInvitation } from '@/lib/operations/members/invitations';
import { copyInvitationLink, resendInvitation } from '@/lib/operations/members/renew-invitation';

export async function invite(form: FormData) {
  const input = { email: text(form, 'email'), role: text(form, 'role') };
  return act((actor) => inviteAdmin(actor, input), { reply: (invited) => invited });
}

export async function setRole(id: string, role: string | null) {
  return act((actor) => setAdminRole(actor, id, role), await afterRoleChange(id, role));
}

export async function resend(id: string) {
  return act((actor) => resendInvitation(actor, null, id), { success: 'A new mail is queued' });
}

export async function copyLink(id: string) {
  return act((actor) => copyInvitationLink(actor, null, id), { reply: (link) => link });
}

export async function revoke(id: string) {
  return act((actor) => revokeInvitation(actor, null, id));
}
