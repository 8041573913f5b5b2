'use server';

import { act } from '@/app/_lib/act';
import { text } from '@/app/_lib/form-data';
import { sendTestMail } from '@/lib/operations/outbox/send-test-mail';

export async function sendTest(form: FormData) {
  const input = { to: text(form, 'to') };
  return act((actor) => sendTestMail(actor, input), { redirect: ({ id }) => `/admin/outbox/${id}` });
}
