'use server';

import { act } from '@/app/_lib/act';
import { text } from '@/app/_lib/form-data';
import { inviteAdmin } from '@/lib/operations/admins/invite-admin';
import { setAdminRole } from '@/lib/operations/admins/set-admin-role';
import { revokeInvitation } from '@/lib/operations/members/invitations';

export async function invite(form: FormData) {
  const input = { email: text(form, 'email'), role: text(form, 'role') };
  return act((actor) => inviteAdmin(actor, input), { reply: (invited) => invited });
}

export async function setRole(id: string, role: string | null) {
  return act((actor) => setAdminRole(actor, id, role));
}

export async function revoke(id: string) {
  return act((actor) => revokeInvitation(actor, null, id));
}
