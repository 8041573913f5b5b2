import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { findProgram } from '../../scripts/programs.js';
import { startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';
import { startSmtp } from '../support/smtp';
import { form, tokenIn, visitor } from '../support/visitor';

const random = () => randomBytes(18).toString('hex');

/** As text, in hex, and in base64 at each of the three offsets at which it can lie in a longer value. */
function formsOf(secret: string) {
  const values = [Buffer.from(secret)];
  if (secret.startsWith('whsec_')) values.push(Buffer.from(secret.slice('whsec_'.length), 'base64'));
  const base64 = values.flatMap((bytes) =>
    [0, 1, 2].flatMap((skip) =>
      ['base64', 'base64url'].map((name) => bytes.subarray(skip).toString(name).slice(0, -4)),
    ),
  );
  // A dump shows a bytea column in hex, whatever it holds.
  const hex = [...values, ...base64].map((value) => Buffer.from(value).toString('hex'));
  return [secret, ...base64, ...hex];
}

const found = (secrets: Record<string, string>, text: string) =>
  Object.keys(secrets).filter((name) => formsOf(secrets[name]).some((written) => text.includes(written)));

const started = [];
test.afterAll(() => Promise.all(started.map((server) => server.stop())));

test('no planted secret is in a dump, the log, an alert or an export', async () => {
  test.setTimeout(240_000);
  const receiver = await startReceiver(({ headers }) => ({ status: 500, body: `Echo ${JSON.stringify(headers)}` }));
  const smtp = await startSmtp();
  started.push(receiver, smtp);
  const hookwell = await startHookwell({
    env: {
      LOG_LEVEL: 'debug',
      WORKER: 'off',
      RETRY_SCHEDULE: 'none',
      ALERT_DELAY: '0s',
      SMTP_URL: smtp.url,
      MAIL_FROM: 'hooks@example.com',
      APP_URL: 'http://hooks.test',
    },
  });
  started.push(hookwell);
  const { API_KEY, SECRET_KEY, CRON_SECRET, ADMIN_PASSWORD } = hookwell.env;
  const secrets: Record<string, string> = { API_KEY, SECRET_KEY, CRON_SECRET, ADMIN_PASSWORD };
  const plant = (name: string, value = random()) => (secrets[name] = value);
  const signingSecret = (name: string) => plant(name, `whsec_${randomBytes(32).toString('base64')}`);
  const twice = async (route: string, body: object) => {
    const call = () => hookwell.api('POST', route, body, { 'idempotency-key': route });
    const [first, second] = [await call(), await call()];
    expect(first.status, first.text).toBeLessThan(300);
    expect(second.text).toBe(first.text);
    return first.body;
  };

  const url = receiver.url.replace('//', `//ops:${plant('URL password')}@`);
  const log = await newLog(hookwell, url, { secret: signingSecret('old secret') });
  const endpoint = `/app/${log.app}/endpoint/${log.endpoint}`;
  await hookwell.api('PATCH', `${endpoint}/headers`, { headers: { 'X-Api-Key': plant('header') } });
  await twice(`${endpoint}/secret/rotate`, { key: signingSecret('imported secret') });
  await hookwell.api('POST', `${endpoint}/secret/rotate`, {}, { 'idempotency-key': 'again' });
  plant('current secret', (await hookwell.api('GET', `${endpoint}/secret`)).body.key);
  await twice(`/app/${log.app}/endpoint`, {
    url: receiver.url,
    secret: signingSecret('second secret'),
    headers: { Authorization: `Bearer ${plant('bearer token')}` },
  });

  const admin = await visitor(hookwell).asAdmin();
  plant('API key', await admin.must('admin/api-keys/createKey', form({ name: 'Shop', scope: 'full' })));
  const withKey = { authorization: `Bearer ${secrets['API key']}` };
  expect((await hookwell.api('GET', '/app', undefined, withKey)).status).toBe(200);
  plant('portal token', (await twice(`/auth/app-portal-access/${log.app}`, {})).token);
  const link = await visitor(hookwell).byPortalToken(secrets['portal token']);
  await link.must('endpoints/reveal', { subscriber: log.app, endpoint: log.endpoint });

  const email = 'owner@example.com';
  const invited = await admin.must('portal/settings/invite', log.app, form({ email, role: 'owner' }));
  plant('copied invitation', tokenIn(invited.link));
  await hookwell.cron();
  plant('mailed invitation', tokenIn((await smtp.waitFor(1))[0].text));
  await visitor(hookwell).request(`/invitation?token=${secrets['mailed invitation']}`);
  await visitor(hookwell).byInvitation(`token=${secrets['mailed invitation']}`, plant('password'));
  for (const purpose of ['sign-in', 'reset']) {
    const count = smtp.mails.length + 1;
    await visitor(hookwell).must('(auth)/mailLink', purpose, '/', form({ email }));
    plant(`${purpose} token`, tokenIn((await smtp.waitFor(count)).at(-1).text));
  }
  await visitor(hookwell).request(`/sign-in/link?token=${secrets['sign-in token']}`);
  await admin.must('portal/settings/invite', log.app, form({ email: 'new@example.com', role: 'viewer' }));
  await hookwell.cron();
  plant('unused invitation', tokenIn(smtp.mails.at(-1).text));
  const mailsWithLinks = smtp.mails.length;

  // Mistakes, each with a secret in it.
  await visitor(hookwell).signInWith('password', { email: plant('password as address'), password: plant('typo') });
  await hookwell.api('GET', '/app', undefined, { authorization: `Bearer ${plant('unknown key')}` });
  await hookwell.api('POST', `/app/${log.app}/endpoint`, `{"secret":"${secrets['old secret']}",`);
  await hookwell.api('POST', `/app/${log.app}/endpoint`, { url: url.replace('http', 'ftp') });

  const visible = { payload: random() };
  const event = await log.publish({}, JSON.stringify(visible));
  await hookwell.cron();
  await link.must('deliveries/resend', { subscriber: log.app, endpoint: log.endpoint, event });
  await link.must('endpoints/sendTest', { subscriber: log.app, endpoint: log.endpoint }, form());
  await hookwell.cron();

  // A fault in the database, while it is given new credentials.
  await hookwell.sql('alter table hookwell.endpoint add constraint broken check (false) not valid');
  expect((await hookwell.api('POST', `/app/${log.app}/endpoint`, { url, secret: secrets['old secret'] })).status).toBe(
    500,
  );

  const pgDump = path.join(await realpath(findProgram('initdb')), '../pg_dump');
  const places = {
    dump: (await promisify(execFile)(pgDump, [hookwell.env.DATABASE_URL], { maxBuffer: 2 ** 26 })).stdout,
    log: hookwell.output(),
    alerts: JSON.stringify(smtp.mails.slice(mailsWithLinks)),
    portalExport: (await link.request(`/portal/${log.app}/deliveries/export`)).text,
    consoleExport: (await admin.request('/admin/deliveries/export')).text,
  };
  for (const [place, text] of Object.entries(places)) expect.soft(found(secrets, text), place).toEqual([]);

  // Each place holds what it should, and the search finds what is there.
  expect(found(visible, places.dump)).toEqual(['payload']);
  expect(found(secrets, JSON.stringify(receiver.requests)).sort()).toEqual(['URL password', 'bearer token', 'header']);
  expect(places.log).toMatch(/"level":"debug"[^]*"level":"error"/);
  expect(places.alerts).toContain(`127.0.0.1:${receiver.port}`);
  expect(places.portalExport).toContain(event);
  expect(places.consoleExport).toContain(event);
});
