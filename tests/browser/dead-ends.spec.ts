import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { checkPage, openPortal, PASSWORD, signIn, submitSignIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { refusing, startSmtp } from '../support/smtp';
import { form, visitor } from '../support/visitor';

const refusals = new Map();
let hookwell, smtp, admin, publisherPort, app, portal;

test.beforeAll(async () => {
  smtp = await startSmtp(refusing(refusals));
  const PORT = String(await freePort());
  publisherPort = await freePort();
  hookwell = await startHookwell({
    env: {
      PORT,
      APP_URL: `http://127.0.0.1:${PORT}`,
      SMTP_URL: smtp.url,
      MAIL_FROM: 'hooks@example.com',
      PORTAL_FRAME_ANCESTORS: `http://localhost:${publisherPort}`,
    },
  });
  admin = await visitor(hookwell).asAdmin();
});

test.afterAll(() => Promise.all([hookwell.stop(), smtp.stop()]));

const newSubscriber = async (fields = {}) => (await hookwell.svix.application.create({ name: 'Acme', ...fields })).id;

test.beforeEach(async () => {
  app = await newSubscriber();
  portal = `${hookwell.url}/portal/${app}`;
});

const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
const newLink = (access = {}) => hookwell.svix.authentication.appPortalAccess(app, access);
const isLive = async ({ token }) =>
  (await hookwell.api('GET', `/app/${app}/endpoint`, undefined, { authorization: `Bearer ${token}` })).status === 200;

async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

async function enter(page, { url }) {
  await page.goto(url);
  await expect(button(page, 'Account: Portal link')).toBeVisible();
}

let people = 0;

/** Invites, and gives the copied link and the mailed one. */
async function invite(subscriber, email, role = 'member') {
  const isTheirs = ({ recipients }) => recipients.includes(email);
  const count = smtp.mails.filter(isTheirs).length + 1;
  const { link } = await admin.must('portal/settings/invite', subscriber, form({ email, role }));
  return { copied: link, mailed: /http\S+token=\S+/.exec((await smtp.waitFor(count, isTheirs)).at(-1).text)[0] };
}

async function newMember(role = 'member') {
  const email = `person${++people}@example.com`;
  await visitor(hookwell).byInvitation((await invite(app, email, role)).mailed, PASSWORD);
  return { email, password: PASSWORD };
}

test('each tab keeps the rights of its own link', async ({ page, context }) => {
  const event = (await hookwell.api('POST', `/app/${app}/msg`, { eventType: 'invoice.paid', payload: {} })).body.id;
  const address = await openPortal(page, hookwell, app, { readOnly: true });
  // As a link in an alert does.
  await page.goto(`${portal}/events?from=mail`);
  await expect(page).toHaveURL(`${address}/events?from=mail`);

  const beside = await context.newPage();
  await openPortal(beside, hookwell, app);
  await page.reload();
  await page.locator(`a[href$="${event}"]`).first().click();
  await expect(page).toHaveURL(`${address}/events/${event}`);
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByLabel('Alert addresses')).toBeDisabled();

  await openPortal(page, hookwell, app, { readOnly: true });
  await beside.getByRole('link', { name: 'Settings' }).click();
  await expect(beside.getByLabel('Alert addresses')).toBeEnabled();

  // Behind a reverse proxy, the address that the server knows itself by is of no use to a browser.
  const followed = await visitor(hookwell, { referer: address }).request(`/portal/${app}/events`);
  expect(followed.location).toBe(`${new URL(address).pathname}/events`);
});

test('an admin tries a link, gets back, and leaves nothing to the member who signs in next', async ({ page }) => {
  const [link, member] = [await newLink(), await newMember()];
  await signIn(page, hookwell);
  await enter(page, link);
  const tried = page.url();
  await checkPage(page, 'link-and-session');
  await page.getByRole('link', { name: 'Back to the console' }).click();
  await page.getByRole('link', { name: 'Open portal' }).click();
  await page.getByRole('link', { name: 'Back to the console' }).click();
  await expect(page).toHaveURL(`${hookwell.url}/admin/subscribers`);

  await choose(page, /^Account/, 'Sign out');
  await expect(page).toHaveURL(/\/sign-in\?callbackUrl=%2Fadmin/);
  expect((await page.request.get(tried)).url()).toContain('/sign-in');
  expect(await isLive(link)).toBe(true);
  await submitSignIn(page, member.email, member.password);
  await expect(page).toHaveURL(portal);
});

test('signing out ends the session and the links, and a member can sign in again', async ({ page }) => {
  const [links, member] = [[await newLink(), await newLink({ readOnly: true })], await newMember()];
  await enter(page, links[0]);
  await signIn(page, hookwell, member);
  await enter(page, links[1]);
  await page.getByRole('link', { name: 'Back to your account' }).click();
  await expect(button(page, `Account: ${member.email}`)).toBeVisible();

  await enter(page, links[1]);
  await choose(page, /^Account/, 'Sign out');
  await expect(page).toHaveURL(/\/portal\/expired/);
  expect(await Promise.all(links.map(isLive))).toEqual([false, false]);

  await page.goto(`${portal}/alerts`);
  await expect(page.getByText('The portal link that you opened has ended.')).toBeVisible();
  await submitSignIn(page, member.email, member.password);
  await expect(page).toHaveURL(`${portal}/alerts`);
});

test('an invitation leads to its portal, whoever is signed in, and leaving leads on', async ({ page }) => {
  const [invited, other] = [await newMember('owner'), await newMember('owner')];
  const [second, third] = [await newSubscriber(), await newSubscriber()];
  async function signInAsInvited(notice) {
    await expect(page.getByText(notice)).toBeVisible();
    await expect(page.getByLabel('Email')).toHaveValue(invited.email);
    await submitSignIn(page, invited.email, invited.password);
  }

  await page.goto((await invite(second, invited.email)).mailed);
  await button(page, 'Accept invitation').click();
  await signInAsInvited('You have accepted the invitation.');
  await expect(page).toHaveURL(`${hookwell.url}/portal/${second}`);

  await signIn(page, hookwell, { ...other, to: `/portal/${second}` });
  await expect(page).toHaveURL(portal);
  const { copied, mailed } = await invite(third, invited.email);
  await page.goto(copied);
  await page.getByRole('link', { name: 'Sign in to accept' }).click();
  await expect(page.getByText('You can then accept.')).toBeVisible();
  await page.goto(mailed);
  await expect(page.getByText(`You are signed in as ${other.email}.`)).toBeVisible();
  await button(page, 'Accept invitation').click();
  await signInAsInvited('You have accepted the invitation.');
  await expect(page).toHaveURL(`${hookwell.url}/portal/${third}`);

  async function leave({ email }) {
    await page.goto(`${portal}/settings`);
    await choose(page, `Actions for ${email}`, 'Leave');
    await button(page, 'Leave').click();
  }
  await leave(invited);
  await expect(page.getByRole('heading', { name: 'Choose an organisation' })).toBeVisible();
  await newMember('owner');
  await signIn(page, hookwell, other);
  await leave(other);
  await expect(page.getByText('Your account had no other access')).toBeVisible();
});

test('a refused invitation shows in its dialog and on its row, which resends and copies', async ({ page }) => {
  const email = 'typo@example.com';
  refusals.set(email, 550);
  await signIn(page, hookwell, { to: `/portal/${app}/settings` });
  await button(page, 'Invite member').click();
  await page.getByLabel('Email').fill(email);
  await button(page, 'Create invitation').click();
  await expect(page.getByRole('dialog')).toContainText('The mail was refused');
  await button(page, 'Done').click();
  const row = page.getByRole('row', { name: email });
  await expect(row).toContainText(/Mail refused.*550/);
  await checkPage(page, 'invitation-refused');

  refusals.clear();
  await button(row, 'Resend').click();
  await expect(row).toContainText('Mail sent');
  await button(row, 'Copy link').click();
  await button(page, 'Make a new link').click();
  await page.goto(await page.getByRole('dialog').locator('code').innerText());
  await expect(page.getByText(`has invited ${email}`)).toBeVisible();
});

test('a portal that was opened by its uid outlasts a change of the uid', async ({ page }) => {
  const id = await newSubscriber({ uid: 'before' });
  await signIn(page, hookwell, { to: '/portal/before/events?from=uid' });
  await expect(page).toHaveURL(`${hookwell.url}/portal/${id}/events?from=uid`);
  await hookwell.svix.application.patch(id, { uid: 'after' });
  expect((await page.reload()).status()).toBe(200);
});

test('the console stays on a subscriber whose uid is edited', async ({ page }) => {
  const id = await newSubscriber({ uid: 'old' });
  await signIn(page, hookwell, { to: '/admin/subscribers/old' });
  await expect(page).toHaveURL(`${hookwell.url}/admin/subscribers/${id}`);
  await button(page, 'Edit').click();
  await page.getByRole('dialog').getByLabel('UID').fill('new');
  await button(page, 'Save').click();
  await expect(page.getByRole('main').getByText('new', { exact: true })).toBeVisible();
});

test('in another site’s frames, the theme outlasts a reload and each link keeps its rights', async ({ page }) => {
  const links = [await newLink({ readOnly: true }), await newLink()];
  const html = links.map(({ url }) => `<iframe src="${url}" width="1100" height="500"></iframe>`).join('');
  const publisher = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(html));
  await once(publisher.listen(publisherPort, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://localhost:${publisherPort}`);
    const [readOnly, full] = [0, 1].map((index) => page.locator('iframe').nth(index).contentFrame());
    await choose(readOnly, 'Theme', 'Dark');
    await page.reload();
    await expect(readOnly.getByText('Read-only access')).toBeVisible();
    await expect(readOnly.locator('html')).toHaveAttribute('data-theme', 'dark');
    await expect(full.getByText('Access by link')).toBeVisible();

    await choose(full, /^Account/, 'Sign out');
    await expect(full.getByRole('heading', { name: 'This link has expired' })).toBeVisible();
  } finally {
    publisher.close();
  }
});
