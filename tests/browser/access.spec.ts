import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import {
  acceptInvitation,
  checkPage,
  collectErrors,
  invite,
  openPortal,
  PASSWORD,
  signIn,
  submitSignIn,
} from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { startSmtp } from '../support/smtp';

let hookwell, smtp, acme, globex, publisherPort, errors;

test.beforeAll(async () => {
  smtp = await startSmtp();
  const PORT = String(await freePort());
  publisherPort = await freePort();
  hookwell = await startHookwell({
    env: {
      PORT,
      APP_URL: `http://127.0.0.1:${PORT}`,
      // Links that someone is waiting for must go out even so.
      WORKER: 'off',
      SMTP_URL: smtp.url,
      MAIL_FROM: 'hooks@example.com',
      PORTAL_FRAME_ANCESTORS: `http://localhost:${publisherPort}`,
    },
  });
  acme = (await hookwell.svix.application.create({ name: 'Acme' })).id;
  globex = (await hookwell.svix.application.create({ name: 'Globex <b>' })).id;
});

test.afterAll(() => Promise.all([hookwell.stop(), smtp.stop()]));
test.beforeEach(({ page }) => void (errors = collectErrors(page)));
test.afterEach(() => expect(errors).toEqual([]));

async function mailedLink(email, subject) {
  const [mail] = await smtp.waitFor(1, (mail) => mail.recipients.includes(email) && subject.test(mail.subject));
  return /http\S+token=\S+/.exec(mail.text)[0];
}

const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });

async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('signing in returns to the whole address, and signing out ends the session', async ({ page, context }) => {
  const wanted = `${hookwell.url}/admin/outbox?status=sent&x=a%26b`;
  const response = await page.goto(wanted);
  expect(response.headers()['content-security-policy']).toMatch(
    /script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/,
  );
  await submitSignIn(page, 'admin@example.com', 'not the password');
  await expect(page.getByText('The email address or the password is wrong.')).toBeVisible();
  await expect(page.getByLabel('Email')).toHaveValue('admin@example.com');
  await checkPage(page, 'sign-in');
  await submitSignIn(page, 'Admin@Example.com', hookwell.env.ADMIN_PASSWORD);
  await expect(page).toHaveURL(wanted);
  await checkPage(page, 'outbox-empty');

  const cookies = await context.cookies();
  await choose(page, /^Account/, 'Sign out');
  await expect(page).toHaveURL(/\/sign-in/);
  await context.addCookies(cookies);
  await page.goto(wanted);
  await expect(page).toHaveURL(/\/sign-in/);
});

test('a member is invited, kept to their own subscribers, demoted and removed', async ({ page, browser }) => {
  const email = 'oncall@example.com';
  await signIn(page, hookwell, { to: `/portal/${acme}/settings` });
  await checkPage(page, 'settings-empty');
  await invite(page, hookwell, { email, role: 'member', subscriber: acme });
  await hookwell.cron();
  const member = await browser.newPage();
  await acceptInvitation(member, await mailedLink(email, /invited/));
  await expect(member).toHaveURL(`${hookwell.url}/portal/${acme}`);
  for (const path of ['/admin', '/admin/admins', '/admin/outbox', `/portal/${globex}/settings`]) {
    expect((await member.goto(hookwell.url + path)).status(), path).toBe(404);
  }

  const copied = await invite(page, hookwell, { email, role: 'owner', subscriber: globex });
  await page.goto(copied);
  await expect(page.getByRole('link', { name: 'Sign in to accept' })).toBeVisible();
  await member.goto(copied);
  await checkPage(member, 'invitation');
  await button(member, 'Accept invitation').click();
  await choose(member, 'Globex <b>: switch', 'Acme');
  await expect(member).toHaveURL(`${hookwell.url}/portal/${acme}`);

  await member.getByRole('link', { name: 'Settings' }).click();
  const addresses = member.getByLabel('Alert addresses');
  await addresses.fill('Ops@example.com, not-an-address');
  await button(member, 'Save').click();
  await expect(addresses).toHaveAttribute('aria-invalid', 'true');
  await expect(addresses).toHaveValue('Ops@example.com, not-an-address');
  await addresses.fill(' Ops@example.com;\n\npager@example.com\n');
  await button(member, 'Save').click();
  await expect(member.getByText('Alert addresses saved')).toBeVisible();

  await invite(page, hookwell, { email: 'billing@example.com', role: 'viewer', subscriber: acme });
  await choose(page, `Actions for ${email}`, 'Change to viewer');
  await expect(page.getByRole('row', { name: email })).toContainText('Viewer');
  await checkPage(page, 'settings');
  // The member's page still shows the form, so it is the server that refuses.
  await addresses.fill('elsewhere@example.com');
  await button(member, 'Save').click();
  await expect(member.getByText('Your role does not allow this')).toBeVisible();
  expect((await hookwell.api('GET', `/app/${acme}`)).body.alertEmails).toEqual([
    'ops@example.com',
    'pager@example.com',
  ]);

  await choose(page, `Actions for ${email}`, 'Remove');
  await button(page, 'Remove').click();
  // The open dialog hides the rows, so their absence alone proves nothing.
  await expect(page.getByText(`Removed ${email}`)).toBeVisible();
  await expect(page.getByRole('row', { name: email })).toHaveCount(0);
  expect((await member.reload()).status()).toBe(404);
  await member.close();
});

test('mailed links sign in and reset a password, and a scanner’s visit does not use them up', async ({ page }) => {
  const email = 'support@example.com';
  await signIn(page, hookwell, { to: '/admin/admins' });
  const link = await invite(page, hookwell, { email, role: 'support' });
  await checkPage(page, 'admins');
  await acceptInvitation(page, link);

  async function ask(label, subject) {
    await page.context().clearCookies();
    await page.goto(`${hookwell.url}/admin/admins?from=mail`);
    await page.getByRole('link', { name: label }).click();
    await expect(button(page, 'Send link')).toBeVisible();
    await page.getByLabel('Email').fill(email);
    await button(page, 'Send link').click();
    await expect(page.getByRole('heading', { name: 'Check your mail' })).toBeVisible();
    const link = await mailedLink(email, subject);
    await page.goto(link);
    await page.reload();
    return link;
  }

  const used = await ask('Email me a link', /^Sign in/);
  await button(page, 'Continue').click();
  await expect(page).toHaveURL(`${hookwell.url}/admin/admins?from=mail`);
  await expect(button(page, 'Invite admin')).toHaveCount(0);
  await page.goto(used);
  await expect(page.getByRole('heading', { name: 'This link no longer works' })).toBeVisible();

  await ask('Forgot your password?', /^Reset/);
  await page.getByLabel('New password').fill('a second password');
  await button(page, 'Save and sign in').click();
  await choose(page, /^Account/, 'Change password');
  await page.getByLabel('Present password').fill('a second password');
  await page.getByLabel('New password').fill(PASSWORD);
  await button(page, 'Change password').click();
  await expect(page.getByText('Your password has been changed.')).toBeVisible();
  await checkPage(page, 'account');

  await page.goto(`${hookwell.url}/admin/outbox`);
  await checkPage(page, 'outbox');
  await page.getByRole('link', { name: /^Reset your password/ }).click();
  await expect(page.getByText('The text is hidden')).toBeVisible();
  expect(await (await page.reload()).text()).not.toContain('token=');
});

test('a portal link leaves the address bar, reaches one subscriber, and says what to do when it ends', async ({
  page,
}) => {
  const portal = await openPortal(page, hookwell, acme, { readOnly: true });
  expect(portal).toBe(`${hookwell.url}/portal/${acme}_link1`);
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByLabel('Alert addresses')).toBeDisabled();
  await expect(page.getByRole('heading', { name: 'Members' })).toHaveCount(0);
  await page.goto(`${hookwell.url}/portal/${globex}`);
  await expect(page).toHaveURL(/\/sign-in/);

  await page.goto(`${portal}/settings`);
  await expect(button(page, 'Theme')).toBeEnabled();
  await hookwell.svix.authentication.expireAll(acme, {});
  await page.getByRole('link', { name: 'Endpoints' }).click();
  await expect(page.getByRole('heading', { name: 'This link has expired' })).toBeVisible();
  await checkPage(page, 'expired');

  const { url } = await hookwell.svix.authentication.appPortalAccess(acme, {});
  await page.goto(url);
  await choose(page, /^Account/, 'Sign out');
  await expect(page).toHaveURL(/\/portal\/expired/);
  for (const dead of [url, `${hookwell.url}/portal/enter#key=${hookwell.apiKey}`]) {
    await page.goto(dead);
    await expect(page).toHaveURL(`${hookwell.url}/portal/expired`);
  }
});

test('the portal works in a frame on the listed site, and on no other', async ({ page }) => {
  const { url } = await hookwell.svix.authentication.appPortalAccess(globex, {});
  const publisher = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end(`<iframe src="${url}" width="1100" height="650"></iframe>`),
  );
  await once(publisher.listen(publisherPort, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://localhost:${publisherPort}`);
    const frame = page.frameLocator('iframe');
    await frame.getByRole('link', { name: 'Settings' }).click();
    await frame.getByLabel('Alert addresses').fill('framed@example.com');
    await button(frame, 'Save').click();
    await expect(frame.getByText('Alert addresses saved')).toBeVisible();

    await page.goto(`http://127.0.0.1:${publisherPort}`);
    await expect.poll(() => errors.join()).toContain('frame-ancestors');
    errors.length = 0;
  } finally {
    publisher.close();
  }
});

test('branding reaches the pages and the test mail, and any colour stays readable', async ({ page }) => {
  await signIn(page, hookwell, { to: '/admin/settings/branding' });
  await expect(button(page, 'Save')).toBeEnabled();
  await page.getByLabel('Name').fill('Sunny & Co');
  await page.getByLabel('Accent colour').fill('FFD400');
  await page.getByLabel('Reply address').fill('help@example.com');
  await page.getByLabel('Logo').setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer: Buffer.from('text') });
  await button(page, 'Save').click();
  await expect(page.getByText('Use a PNG, JPEG, WebP or SVG picture.')).toBeVisible();
  await page.getByLabel('Logo').setInputFiles('app/icon.svg');
  await button(page, 'Save').click();
  await expect(button(page, 'Save')).toHaveCSS('background-color', 'rgb(255, 212, 0)');
  await expect.poll(() => page.locator('aside img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await checkPage(page, 'branding');

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('outb');
  await expect(page.getByRole('option', { selected: true })).toHaveText('Outbox');
  await page.keyboard.press('Enter');
  await button(page, 'Send test mail').click();
  await button(page, 'Send').click();
  const [mail] = await smtp.waitFor(1, (mail) => mail.subject === 'Test mail');
  expect([mail.from.value[0].name, mail.replyTo.text]).toEqual(['Sunny & Co', 'help@example.com']);
  await expect(page.frameLocator('iframe').getByRole('link', { name: 'Open the outbox' })).toBeVisible();
  await checkPage(page, 'mail');

  await choose(page, 'Theme', 'Dark');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(21, 22, 26)');

  await page.setViewportSize({ width: 390, height: 844 });
  await button(page, 'Menu').click();
  await button(page, 'Jump to…').click();
  await page.getByRole('combobox').fill(' glob & ');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${hookwell.url}/admin/search?q=glob+%26`);
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
});
