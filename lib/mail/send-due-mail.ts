import { createTransport } from 'nodemailer';
import { config } from '@/lib/config';
import { db, type Mail, query, sql, transaction } from '@/lib/db/client';
import { unseal } from '@/lib/encryption';
import { newId } from '@/lib/ids';
import { log } from '@/lib/log';
import { readBranding } from './branding';
import type { MailBody } from './layout';

const TIMEOUTS = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 20_000, dnsTimeout: 10_000 };

/** 2 s, 4 s, 8 s, and so on up to ten minutes. */
const nextTry = (tries: number) => new Date(Date.now() + Math.min(2 ** tries, 600) * 1000);

/** Moving the due time on is the lease: if this process dies, another takes the mail then. */
async function claim(only?: string) {
  const [claimed] = await query<{ id: string }>(sql`
    update hookwell.mail set tries = tries + 1, due_at = now() + interval '3 minutes'
    where id = (
      select id from hookwell.mail
      where status = 'pending' and ${only ? sql`id = ${only} and tries = 0` : sql`due_at <= now()`}
      -- Someone is waiting for a sign-in link, so it does not queue behind alerts.
      order by confidential desc, due_at limit 1 for update skip locked)
    returning id`);
  return claimed && db().mail.findUnique({ where: { id: claimed.id } });
}

async function transmit(mail: Mail) {
  const { SMTP_URL, MAIL_FROM, APP_URL } = config();
  const { name, replyTo } = await readBranding();
  // Given a `url`, nodemailer ignores its other options, but it reads them from the URL's query.
  const url = new URL(SMTP_URL!);
  // Left to itself, it sends the password in the clear to a server that offers no STARTTLS.
  for (const [option, value] of Object.entries({ ...TIMEOUTS, requireTLS: Boolean(url.password) })) {
    if (!url.searchParams.has(option)) url.searchParams.set(option, String(value));
  }
  return createTransport(url.href).sendMail({
    ...(JSON.parse(unseal(mail.sealedBody)) as MailBody),
    from: MAIL_FROM!.includes('<') ? MAIL_FROM : { name, address: MAIL_FROM! },
    to: mail.recipients,
    replyTo: replyTo ?? undefined,
    subject: mail.subject,
    // The same on every try, so that a mailbox can drop a duplicate.
    messageId: `<${mail.id}@${new URL(APP_URL).hostname}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
}

/** Those whom the server refused get a copy of their own to retry, so that the others are not mailed twice. */
function recordSent(mail: Mail, refused: string[], lastError: string) {
  return transaction(async () => {
    const recipients = mail.recipients.filter((address) => !refused.includes(address));
    const sent = { recipients, status: 'sent', sentAt: new Date(), lastError: null } as const;
    await db().mail.updateMany({ where: { id: mail.id }, data: sent });
    if (!refused.length) return;
    const retry = { id: newId('mail'), recipients: refused, lastError, dueAt: nextTry(mail.tries) };
    await db().mail.create({ data: { ...mail, ...retry } });
  });
}

const describe = (error: Error) => error.message.replaceAll('\0', '').slice(0, 500);

async function send(mail: Mail) {
  let answer;
  try {
    answer = await transmit(mail);
  } catch (err) {
    log().warn({ err, mail: mail.id }, 'A mail could not be sent, and will be tried again');
    const data = { lastError: describe(err as Error), dueAt: nextTry(mail.tries) };
    await db().mail.updateMany({ where: { id: mail.id }, data });
    return ['EENVELOPE', 'EMESSAGE'].includes((err as { code: string }).code) ? 'refused' : 'unreachable';
  }
  const { rejected, rejectedErrors = [] } = answer as typeof answer & { rejectedErrors?: Error[] };
  await recordSent(mail, rejected.map(String), rejectedErrors.map(describe).join('; '));
  return 'sent';
}

/** Makes a new mail's first try now, unless a worker has got there first. */
export async function sendMailNow(id: string) {
  const mail = config().SMTP_URL && (await claim(id));
  if (mail) await send(mail);
}

/** Sends what is due, starting no mail after `budgetMs`, and gives the number sent. Any number of calls may overlap. */
export async function sendDueMail(budgetMs = 10_000) {
  const deadline = Date.now() + budgetMs;
  await query(sql`
    update hookwell.mail set status = 'expired' where status = 'pending' and created_at < now() - interval '1 day'`);
  let sent = 0;
  while (config().SMTP_URL && Date.now() < deadline) {
    const mail = await claim();
    const outcome = mail && (await send(mail));
    if (!outcome || outcome === 'unreachable') break;
    if (outcome === 'sent') sent++;
  }
  return sent;
}
