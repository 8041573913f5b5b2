import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { findAccount } from '@/lib/access/accounts';
import { limit } from '@/lib/access/rate-limit';
import { issueToken, lifetimeMinutes } from '@/lib/access/sign-in-tokens';
import { config } from '@/lib/config';
import { transaction } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { readBranding } from '@/lib/mail/branding';
import { queueMail } from '@/lib/mail/queue-mail';
import { email } from '@/lib/operations/fields';
import { LIMIT_WINDOW_MS } from './sign-in-with-password';

const schema = z.object({
  purpose: z.enum(['sign-in', 'reset']),
  email,
  /** The page to open afterwards. */
  callbackUrl: z.string().max(4096).default('/'),
});

const MAILS = {
  'sign-in': { path: '/sign-in/link', subject: 'Sign in to', button: 'Sign in' },
  reset: { path: '/reset-password', subject: 'Reset your password for', button: 'Choose a new password' },
};

/** Every answer takes this long, so that the time does not tell whether a mail was written. */
const ANSWER_MS = 300;

async function mailLink({ purpose, email, callbackUrl }: z.output<typeof schema>) {
  if (!(await findAccount(email))) return;
  const { path, subject, button } = MAILS[purpose];
  const token = await issueToken(purpose, email);
  const query = new URLSearchParams({ token, callbackUrl });
  return queueMail({
    kind: purpose,
    to: [email],
    token,
    subject: `${subject} ${(await readBranding()).name} webhooks`,
    blocks: [
      `This link is for ${email}. It works once, within ${lifetimeMinutes(purpose)} minutes.`,
      { button, url: `${path}?${query}` },
      { note: 'If you did not ask for it, ignore this mail. Nothing has changed.' },
    ],
  });
}

/** Mails a link if the address has an account, and gives the mail's id. Whoever asked must not learn which it was. */
export async function requestLink(input: z.input<typeof schema>, ip?: string) {
  if (!config().SMTP_URL) throw new HookwellError('unavailable', 'This server is not set up to send mail.');
  const request = parse(schema, input);
  if (ip) await limit(`link from ${ip}`, 50, LIMIT_WINDOW_MS);
  await limit(`link for ${request.email}`, 5, LIMIT_WINDOW_MS);
  const [mailId] = await Promise.all([transaction(() => mailLink(request)), sleep(ANSWER_MS)]);
  return mailId;
}
