import { afterAll, beforeEach, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { issueToken } from '@/lib/access/sign-in-tokens';
import { db, transaction } from '@/lib/db/client';
import { stateOf } from '@/lib/mail/mail-state';
import { queueMail } from '@/lib/mail/queue-mail';
import { sendDueMail } from '@/lib/mail/send-due-mail';
import { updateBranding } from '@/lib/operations/branding/update-branding';
import { getMail } from '@/lib/operations/outbox/get-mail';
import { openInProcess } from '../support/in-process';
import { refusing, startSmtp } from '../support/smtp';

const refusals = new Map();
const smtp = await startSmtp(refusing(refusals));
await openInProcess({ SMTP_URL: smtp.url, MAIL_FROM: 'hooks@example.com' });
afterAll(smtp.stop);

beforeEach(async () => {
  smtp.mails.length = 0;
  await db().mail.deleteMany();
});

const queue = (fields = {}) =>
  queueMail({ kind: 'alert', to: ['ops@example.com'], subject: 'Failing', blocks: ['Since noon.'], ...fields });

/** Stands in for the wait until the next try. */
const makeDue = () => db().mail.updateMany({ data: { dueAt: new Date(0) } });

test('a mail carries the branding, and text stays text', async () => {
  await updateBranding(SYSTEM, { name: 'A&B <Pay>', accent: ' FC0 ', replyTo: ' Help@Example.com ' });
  await queue({
    subject: 'Grüße\r\nBcc: other@example.com',
    blocks: ['<b>bold</b>', { title: '<i>', lines: ['"x"'] }, { button: 'Open', url: '/portal?a=1&b=2' }],
  });
  expect(await sendDueMail()).toBe(1);
  const [mail] = smtp.mails;
  expect(mail.recipients).toEqual(['ops@example.com']);
  expect(mail.subject).toBe('Grüße Bcc: other@example.com');
  expect(mail.from.value).toEqual([{ name: 'A&B <Pay>', address: 'hooks@example.com' }]);
  expect(mail.replyTo.text).toBe('help@example.com');
  expect(mail.html).toContain('background:#ffcc00;color:#000000');
  expect(mail.html).not.toMatch(/<(b|i|Pay)>/);
  expect(mail.text).toContain('<b>bold</b>');
  expect(mail.text).toContain('https://hooks.example.com/portal?a=1&b=2');
});

test('a mail is queued only if its transaction commits', async () => {
  await expect(transaction(() => queue().then(() => Promise.reject(new Error('undone'))))).rejects.toThrow('undone');
  expect(await db().mail.count()).toBe(0);
});

test('overlapping senders send each mail once', async () => {
  for (let index = 0; index < 12; index++) await queue({ subject: `Mail ${index}` });
  await Promise.all([1, 2, 3, 4].map(() => sendDueMail(60_000)));
  expect(new Set(smtp.mails.map((mail) => mail.subject)).size).toBe(12);
  expect(smtp.mails).toHaveLength(12);
});

test('a mail outlasts an outage of the mail server, and is retried within seconds', async () => {
  await smtp.stop();
  const id = await queue();
  expect(await sendDueMail()).toBe(0);
  const waiting = await getMail(SYSTEM, id);
  expect(waiting).toMatchObject({ status: 'pending', tries: 1, lastError: expect.stringContaining('ECONNREFUSED') });
  expect(waiting.dueAt.getTime()).toBeLessThanOrEqual(Date.now() + 2000);

  await smtp.restart();
  await makeDue();
  expect(await sendDueMail()).toBe(1);
  expect(await getMail(SYSTEM, id)).toMatchObject({ status: 'sent', lastError: null });
});

test.each([
  ['beside one who got the mail', ['ops@example.com']],
  ['when nobody got the mail', []],
])('a recipient who is put off is retried alone, and one who is refused is not, %s', async (_name, taken) => {
  refusals.set('later@example.com', 451).set('gone@example.com', 550);
  await queue({ to: [...taken, 'gone@example.com', 'later@example.com'] });
  await sendDueMail();
  refusals.clear();
  await makeDue();
  await sendDueMail();
  expect(smtp.mails.flatMap((mail) => mail.recipients)).toEqual([...taken, 'later@example.com']);
  const unsent = await db().mail.findMany({ where: { status: { not: 'sent' } } });
  expect(unsent.map((mail) => [mail.recipients, stateOf(mail)])).toEqual([[['gone@example.com'], 'refused']]);
});

test('a mail that is unsent after a day expires', async () => {
  const id = await queue();
  await db().mail.updateMany({ data: { createdAt: new Date(Date.now() - 25 * 3_600_000) } });
  expect(await sendDueMail()).toBe(0);
  expect((await getMail(SYSTEM, id)).status).toBe('expired');
});

test('a sign-in link can be read neither in the table nor in the outbox', async () => {
  const token = await issueToken('sign-in', 'ops@example.com');
  const id = await queue({ token, blocks: [{ button: 'Sign in', url: `/sign-in/link?token=${token}` }] });
  expect(JSON.stringify([await db().mail.findMany(), await getMail(SYSTEM, id)])).not.toContain(token);
  await sendDueMail();
  expect(smtp.mails[0].text).toContain(token);
});
