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

/** A condition on `hookwell.mail`: its link has been used, revoked or replaced, or has expired. */
const LINK_ENDED = sql`(link_hash is not null
  and not exists (select from hookwell.invitation where mailed_hash = link_hash and expires_at > now())
  and not exists (select from hookwell.sign_in_token where token_hash = link_hash and expires_at > now()))`;

/** Moving the due time on is the lease: if this process dies, another takes the mail then. */
async function claim(only?: string) {
  const [claimed] = await query<{ id: string }>(sql`
    update hookwell.mail set tries = tries + 1, due_at = now() + interval '3 minutes'
    where id = (
      select id from hookwell.mail
      where status = 'pending' and not ${LINK_ENDED} and ${only ? sql`id = ${only} and tries = 0` : sql`due_at <= now()`}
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

/** What nodemailer adds to an error. */
type SmtpError = Error & {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
  rejectedErrors?: SmtpError[];
};

/** A 5xx answer to a recipient or to the text. One about the sender or the login (530) passes once a setting is mended. */
const isFinal = ({ command, responseCode = 0 }: SmtpError) =>
  (command === 'RCPT TO' || command === 'DATA') && responseCode >= 500 && responseCode !== 530;

const describe = (error: SmtpError) =>
  ((isFinal(error) && error.response) || error.message).replaceAll('\0', '').slice(0, 500);

/** Recipients who fared differently get a copy of their own, so that nobody is mailed twice. */
function record(mail: Mail, errorFor: (address: string) => SmtpError | undefined) {
  const groups = Map.groupBy(mail.recipients, (address) => {
    const error = errorFor(address);
    return error ? (isFinal(error) ? 'refused' : 'retry') : 'sent';
  });
  const columns = {
    sent: { status: 'sent', sentAt: new Date(), endedAs: null },
    refused: { status: 'expired', endedAs: 'refused' },
    retry: { dueAt: nextTry(mail.tries) },
  } as const;
  const [own, ...copies] = [...groups].map(([outcome, recipients]) => {
    const reasons = new Set(recipients.flatMap((address) => errorFor(address) ?? []).map(describe));
    return { ...columns[outcome], recipients, lastError: [...reasons].join('; ') || null };
  });
  return transaction(async () => {
    await db().mail.updateMany({ where: { id: mail.id }, data: own ?? columns.refused });
    for (const copy of copies) await db().mail.create({ data: { ...mail, ...copy, id: newId('mail') } });
  });
}

const rejectionOf = (address: string, { rejectedErrors }: Pick<SmtpError, 'rejectedErrors'>) =>
  rejectedErrors?.find(({ recipient }) => recipient === address);

async function send(mail: Mail) {
  let answer;
  try {
    answer = (await transmit(mail)) as Pick<SmtpError, 'rejectedErrors'>;
  } catch (thrown) {
    const err = thrown as SmtpError;
    log().warn({ err, mail: mail.id }, 'A mail could not be sent');
    await record(mail, (address) => rejectionOf(address, err) ?? err);
    return err.code === 'EENVELOPE' || err.code === 'EMESSAGE' ? 'refused' : 'unreachable';
  }
  await record(mail, (address) => rejectionOf(address, answer));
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
    update hookwell.mail set status = 'expired', ended_as = case when ${LINK_ENDED} then 'withdrawn'::hookwell.mail_end end
    where status = 'pending' and (${LINK_ENDED} or created_at < now() - interval '1 day')`);
  let sent = 0;
  while (config().SMTP_URL && Date.now() < deadline) {
    const mail = await claim();
    const outcome = mail && (await send(mail));
    if (!outcome || outcome === 'unreachable') break;
    if (outcome === 'sent') sent++;
  }
  return sent;
}
