'use server';

import { headers } from 'next/headers';
import { after } from 'next/server';
import { act, actAnonymously } from '@/app/_lib/act';
import { currentActor } from '@/app/_lib/actor';
import { text } from '@/app/_lib/form-data';
import { href, localPath } from '@/app/_lib/url';
import { clientIp } from '@/lib/access/client-ip';
import { sendMailNow } from '@/lib/mail/send-due-mail';
import { setUpFirstAdmin } from '@/lib/operations/admins/set-up-first-admin';
import { acceptInvitation } from '@/lib/operations/members/accept-invitation';
import { changePassword } from '@/lib/operations/sign-in/change-password';
import { requestLink } from '@/lib/operations/sign-in/request-link';
import { resetPassword } from '@/lib/operations/sign-in/reset-password';

/** For a `TicketForm`. A refresh would only show that the link is now used. */
const enterAt = (to: string) => ({ refresh: false, reply: (ticket: string) => ({ ticket, to }) });

export async function mailLink(purpose: 'sign-in' | 'reset', callbackUrl: string, form: FormData) {
  return actAnonymously(
    async () => {
      const mailId = await requestLink({ purpose, callbackUrl, email: text(form, 'email') }, clientIp(await headers()));
      // Without a worker, the mail would wait for the next call of the cron route.
      if (mailId) after(() => sendMailNow(mailId));
    },
    { redirect: href('/sign-in/sent', { callbackUrl }) },
  );
}

export async function reset(token: string, callbackUrl: string, form: FormData) {
  const input = { password: text(form, 'password') };
  return actAnonymously(() => resetPassword(token, input), enterAt(localPath(callbackUrl)));
}

export async function change(form: FormData) {
  const input = { current: text(form, 'current'), password: text(form, 'password') };
  return act((actor) => changePassword(actor, input), enterAt('/account?changed=1'));
}

export async function setUp(token: string, form: FormData) {
  const input = { name: text(form, 'name'), email: text(form, 'email'), password: text(form, 'password') };
  return actAnonymously(() => setUpFirstAdmin(token, input), enterAt('/admin'));
}

export async function accept(token: string, form: FormData) {
  const input = { name: text(form, 'name'), password: text(form, 'password') };
  return actAnonymously(async () => acceptInvitation(await currentActor(), token, input), {
    refresh: false,
    reply({ ticket, subscriberId, email, mustSignIn }) {
      const page = subscriberId ? `/portal/${subscriberId}` : '/admin';
      return { ticket, to: mustSignIn ? href('/sign-in', { callbackUrl: page, email, notice: 'joined' }) : page };
    },
  });
}
