import { expect, onTestFinished, test } from 'vitest';
import { authority, tempFile } from '../outbound/fixtures';
import { hookwellForTest, scene } from '../support/scene';
import { startSmtp } from '../support/smtp';
import { until } from '../support/until';

const { ca, issue } = authority();
const tls = { ...issue('IP:127.0.0.1'), disabledCommands: [] };
const PASSWORD = 'p@ss:w/rd%+#ü';

/** Has an alert mailed through a server that wants a login, and gives the logins that it saw. */
async function mailThrough(server, { trusted = true, query = '', expected = PASSWORD } = {}) {
  const logins = [];
  const smtp = await startSmtp({
    ...server,
    authOptional: false,
    allowInsecureAuth: true,
    onAuth({ username, password }, { secure }, done) {
      logins.push({ username, password, secure });
      done(password === expected ? null : new Error('Wrong password'), { user: username });
    },
  });
  onTestFinished(smtp.stop);
  const login = `hooks%40example.com:${encodeURIComponent(PASSWORD)}`;
  const hookwell = await hookwellForTest({
    env: {
      SMTP_URL: `${server.secure ? 'smtps' : 'smtp'}://${login}@127.0.0.1:${smtp.port}${query}`,
      NODE_EXTRA_CA_CERTS: trusted ? tempFile(ca) : undefined,
      MAIL_FROM: 'hooks@example.com',
      APP_URL: 'https://hooks.example.com',
      WORKER: 'off',
      RETRY_SCHEDULE: 'none',
      ALERT_DELAY: '0s',
    },
  });
  const { app, publish } = await scene(hookwell, 500, {}, { alertEmails: ['ops@example.com'] });
  await publish();
  const mail = await until('a try at the alert', async () => {
    await hookwell.cron();
    return (await hookwell.sql('select * from hookwell.mail where subscriber_id = $1 and tries > 0', [app]))[0];
  });
  expect(hookwell.output()).not.toContain('w/rd');
  return { logins, mail, received: smtp.mails };
}

test.each([
  ['STARTTLS', tls, '', true],
  ['TLS from the start', { ...tls, secure: true }, '', true],
  ['no TLS, when the URL asks for that', {}, '?requireTLS=false', false],
])('a mail is sent after a login over %s', async (_name, server, query, secure) => {
  const { logins, mail, received } = await mailThrough(server, { query });
  expect(mail.status).toBe('sent');
  expect(received.map(({ recipients }) => recipients)).toEqual([['ops@example.com']]);
  expect(logins[0]).toEqual({ username: 'hooks@example.com', password: PASSWORD, secure });
});

test('a mail is kept for another try when the password is refused after STARTTLS', async () => {
  const { logins, mail, received } = await mailThrough(tls, { expected: 'another' });
  expect(logins[0].secure).toBe(true);
  expect(received).toEqual([]);
  expect(mail).toMatchObject({ status: 'pending', last_error: expect.stringContaining('535 Wrong password') });
});

test.each([
  ['offers no STARTTLS', {}, /STARTTLS/],
  ['has an unknown certificate', tls, /certificate/],
])('the password is kept from a server that %s', async (_name, server, reason) => {
  const { logins, mail } = await mailThrough(server, { trusted: false });
  expect(logins).toEqual([]);
  expect(mail).toMatchObject({ status: 'pending', last_error: expect.stringMatching(reason) });
});
