import { expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { CLIENT_IP_HEADER, clientIp, trustClientIpHeader } from '@/lib/access/client-ip';
import { hashPassword, verifyPassword } from '@/lib/access/passwords';
import { pruneAccess } from '@/lib/access/prune';
import { limit } from '@/lib/access/rate-limit';
import { actorOfSession } from '@/lib/access/sessions';
import { db } from '@/lib/db/client';
import { prepareFirstAdmin } from '@/lib/operations/admins/prepare-first-admin';
import { resetAdminPassword } from '@/lib/operations/admins/reset-admin-password';
import { setUpFirstAdmin } from '@/lib/operations/admins/set-up-first-admin';
import { changePassword } from '@/lib/operations/sign-in/change-password';
import { requestLink } from '@/lib/operations/sign-in/request-link';
import { resetPassword } from '@/lib/operations/sign-in/reset-password';
import { signInWithLink } from '@/lib/operations/sign-in/sign-in-with-link';
import { signInWithPassword } from '@/lib/operations/sign-in/sign-in-with-password';
import { signInWithProvider } from '@/lib/operations/sign-in/sign-in-with-provider';
import { openInProcess } from '../support/in-process';
import { join, MAIL_SETTINGS, mailedToken, newAddress, newSubscriber, PASSWORD, tokenIn } from './people';

await openInProcess(MAIL_SETTINGS);
const subscriber = await newSubscriber();

const outcome = (operation) =>
  operation.then(
    () => 'ok',
    (error) => error.code ?? error,
  );

test('a password matches however its accents are composed', async () => {
  const hash = await hashPassword('caf\u00e9 au lait');
  expect(await verifyPassword('cafe\u0301 au lait ', hash)).toBe(true);
  expect(await verifyPassword('cafe au lait', hash)).toBe(false);
  expect(await verifyPassword('', null)).toBe(false);
});

test('a limit holds under parallel use, and ends with its window', async () => {
  const outcomes = await Promise.all(Array.from({ length: 20 }, () => outcome(limit('key', 5, 3_600_000))));
  expect(outcomes.filter((one) => one === 'ok')).toHaveLength(5);
  await db().rateLimit.updateMany({ data: { expiresAt: new Date(0) } });
  expect(await outcome(limit('key', 5, 3_600_000))).toBe('ok');
});

test('the header with the client’s address counts only behind our own server', () => {
  const headers = new Headers({ [CLIENT_IP_HEADER]: '192.0.2.1' });
  expect(clientIp(headers)).toBeUndefined();
  trustClientIpHeader();
  expect(clientIp(headers)).toBe('192.0.2.1');
});

test('known and unknown addresses get the same answers, and guesses lock out only their source', async () => {
  const { email } = await join(subscriber);
  const guess = (email) =>
    Promise.all(
      Array.from({ length: 11 }, () => outcome(signInWithPassword({ email, password: 'guess' }, '192.0.2.1'))),
    );
  const known = (await guess(email)).sort();
  expect(known).toEqual(['rate_limited', ...Array(10).fill('unauthorized')]);
  expect((await guess(newAddress())).sort()).toEqual(known);

  const right = { email: ` ${email.toUpperCase()}`, password: PASSWORD };
  expect(await outcome(signInWithPassword(right, '192.0.2.1'))).toBe('rate_limited');
  expect(await outcome(signInWithPassword(right, '192.0.2.2'))).toBe('ok');
});

test('a password reset ends the lock-out', async () => {
  const { email } = await join(subscriber);
  const attempt = (password) => outcome(signInWithPassword({ email, password }, '192.0.2.3'));
  await Promise.all(Array.from({ length: 10 }, () => attempt('guess')));
  expect(await attempt(PASSWORD)).toBe('rate_limited');
  await requestLink({ purpose: 'reset', email });
  await resetPassword(await mailedToken(email), { password: 'a second password' });
  expect(await attempt('a second password')).toBe('ok');
});

test('links are limited alike for known and unknown addresses, and mailed only to the known', async () => {
  const [known, unknown] = [(await join(subscriber)).email, newAddress()];
  for (const email of [known, unknown]) {
    const outcomes = await Promise.all(
      Array.from({ length: 6 }, () => outcome(requestLink({ purpose: 'sign-in', email }))),
    );
    expect(outcomes.sort()).toEqual([...Array(5).fill('ok'), 'rate_limited']);
    const mails = await db().mail.count({ where: { kind: 'sign-in', recipients: { has: email } } });
    expect(mails).toBe(email === known ? 5 : 0);
  }
});

test('a reset link does only that, once, and ends every session', async () => {
  const { email, session } = await join(subscriber);
  await requestLink({ purpose: 'reset', email });
  const token = await mailedToken(email);
  expect(await outcome(signInWithLink(token))).toBe('unauthorized');
  expect(await outcome(resetPassword(token, { password: 'short' }))).toBe('invalid');
  await resetPassword(token, { password: 'a second password' });
  expect(await outcome(resetPassword(token, { password: 'a third password' }))).toBe('unauthorized');
  expect(await actorOfSession(session)).toBeNull();
  expect(await outcome(signInWithPassword({ email, password: 'a second password' }))).toBe('ok');
});

test('changing a password takes the present one, and does not prove the address', async () => {
  const { email, actor, session } = await join(subscriber, { by: 'copied' });
  const password = 'a second password';
  expect(await outcome(changePassword(actor, { current: 'guess', password }))).toBe('invalid');
  await signInWithLink(await changePassword(actor, { current: PASSWORD, password }));
  expect(await actorOfSession(session)).toBeNull();
  expect((await db().user.findUnique({ where: { email } })).emailVerifiedAt).toBeNull();
});

test('expired links and sessions are refused, and then pruned', async () => {
  const { email, session, actor } = await join(subscriber);
  await requestLink({ purpose: 'sign-in', email });
  await db().signInToken.updateMany({ where: { email }, data: { expiresAt: new Date(0) } });
  await db().session.updateMany({ where: { userId: actor.id }, data: { expiresAt: new Date(0) } });
  expect(await outcome(signInWithLink(await mailedToken(email)))).toBe('unauthorized');
  expect(await actorOfSession(session)).toBeNull();
  await pruneAccess();
  expect(await db().session.count({ where: { userId: actor.id } })).toBe(0);
});

test('of several set-up links only one makes an admin, whose password the operator can reset', async () => {
  const tokens = [tokenIn(await prepareFirstAdmin()), tokenIn(await prepareFirstAdmin())];
  const outcomes = await Promise.all(
    tokens.map((token) => outcome(setUpFirstAdmin(token, { email: newAddress(), password: PASSWORD }))),
  );
  expect(outcomes.sort()).toEqual(['ok', 'unauthorized']);
  expect(await prepareFirstAdmin()).toBeNull();

  const { email } = await db().user.findFirst({ where: { adminRole: 'admin' } });
  await resetAdminPassword(SYSTEM, { email, password: 'a second password' });
  expect(await outcome(signInWithPassword({ email, password: 'a second password' }))).toBe('ok');
});

test('the identity provider admits neither an unverified address nor a member', async () => {
  const { email } = await join(subscriber);
  expect(await outcome(signInWithProvider({ email, email_verified: false }))).toBe('unauthorized');
  expect(await outcome(signInWithProvider({ email }))).toBe('unauthorized');
  expect(await outcome(signInWithProvider({ email, email_verified: true }))).toBe('forbidden');
});
