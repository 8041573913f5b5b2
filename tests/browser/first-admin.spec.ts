import { once } from 'node:events';
import { expect, test } from '@playwright/test';
import { checkPage, invite, PASSWORD } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';

/** A real OpenID provider. Its sign-in page takes any address, and vouches for it. */
async function startProvider(redirectUri) {
  const { default: Provider } = await import('oidc-provider');
  const port = await freePort();
  const issuer = `http://localhost:${port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'hookwell', client_secret: 'client secret', redirect_uris: [redirectUri] }],
    claims: { email: ['email', 'email_verified'] },
    findAccount: (_context, id) => ({ accountId: id, claims: () => ({ sub: id, email: id, email_verified: true }) }),
  });
  const server = provider.listen(port, '127.0.0.1');
  await once(server, 'listening');
  return { server, env: { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: 'hookwell', OIDC_CLIENT_SECRET: 'client secret' } };
}

let hookwell, provider;

test.beforeAll(async () => {
  const PORT = String(await freePort());
  provider = await startProvider(`http://127.0.0.1:${PORT}/api/auth/callback/oidc`);
  hookwell = await startHookwell({
    embedded: true,
    env: { PORT, ADMIN_EMAIL: undefined, ADMIN_PASSWORD: undefined, ...provider.env },
  });
});

test.afterAll(async () => {
  await hookwell.stop();
  provider.server.close();
});

test('the set-up link makes the first admin, who invites another to come in by single sign-on', async ({ page }) => {
  // The provider's own pages ask for a web font.
  await page.route(
    (url) => !['localhost', '127.0.0.1'].includes(url.hostname),
    (route) => route.abort(),
  );
  await expect.poll(hookwell.output).toMatch(/\/setup\?token=/);
  const [link] = /http\S+\/setup\?token=[\w-]+/.exec(hookwell.output());
  await page.goto(link);
  await page.getByLabel('Email').fill('first@example.com');
  await page.getByLabel('Password').fill('short');
  await page.getByRole('button', { name: 'Create admin' }).click();
  await expect(page.getByLabel('Password')).toHaveAccessibleDescription(/Use at least 10 characters/);
  await checkPage(page, 'setup');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${hookwell.url}/admin`);
  await page.goto(link);
  await expect(page.getByRole('heading', { name: 'This link no longer works' })).toBeVisible();
  await invite(page, hookwell, { email: 'second@example.com', role: 'support' });

  async function singleSignOn(email) {
    await page.context().clearCookies();
    await page.goto(`${hookwell.url}/admin/admins?via=sso`);
    await page.getByRole('button', { name: 'Sign in with SSO' }).click();
    await page.locator('[name=login]').fill(email);
    await page.locator('[name=password]').fill('anything');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
  }

  await singleSignOn('stranger@example.com');
  await expect(page.getByText('that account is not one')).toBeVisible();
  await singleSignOn('Second@example.com');
  await expect(page).toHaveURL(`${hookwell.url}/admin/admins?via=sso`);
  await expect(page.getByRole('row', { name: 'second@example.com You' })).toContainText('Support');
});
