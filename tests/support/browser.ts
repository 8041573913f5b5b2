import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import type { Hookwell } from './hookwell';

export const PASSWORD = 'correct horse battery';

/** Fills in the sign-in page that the browser is on. */
export async function submitSignIn(page: Page, email: string, password: string) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
}

/** Signs in, by default as the first admin, and lands on `to`. */
export async function signIn(
  page: Page,
  hookwell: Hookwell,
  { email = hookwell.env.ADMIN_EMAIL, password = hookwell.env.ADMIN_PASSWORD, to = '/' } = {},
) {
  await page.goto(`${hookwell.url}/sign-in?${new URLSearchParams({ callbackUrl: to })}`);
  await submitSignIn(page, email, password);
  await page.waitForURL((url) => url.pathname !== '/sign-in');
}

/** Opens a portal link, made with `access` (such as `{ readOnly: true }`), and gives the portal's address. */
export async function openPortal(page: Page, hookwell: Hookwell, subscriber: string, access = {}) {
  const { url } = await hookwell.svix.authentication.appPortalAccess(subscriber, access);
  await page.goto(url);
  await page.waitForURL(/\/portal\/app_\w+$/);
  return page.url();
}

/** As an admin or owner, invites someone to a subscriber or, without one, to the console. Gives the copied link. */
export async function invite(page: Page, hookwell: Hookwell, { email, role, subscriber = undefined }) {
  await page.goto(hookwell.url + (subscriber ? `/portal/${subscriber}/settings` : '/admin/admins'));
  await page.getByRole('button', { name: /^Invite/ }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Email').fill(email);
  await dialog.getByRole('radio', { name: role }).check();
  await dialog.getByRole('button', { name: 'Create invitation' }).click();
  const link = await dialog.locator('code').innerText();
  await dialog.getByRole('button', { name: 'Done' }).click();
  return link;
}

/** Accepts an invitation as a newcomer, who is then signed in. */
export async function acceptInvitation(page: Page, link: string, password = PASSWORD) {
  await page.goto(link);
  await page.getByLabel('New password').fill(password);
  await page.getByRole('button', { name: 'Accept invitation' }).click();
  await page.waitForURL((url) => url.pathname !== '/invitation');
}

/** Collects uncaught errors, failed hydration among them, and breaches of the Content-Security-Policy. */
export function collectErrors(page: Page) {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()));
  return errors;
}

/** axe finds nothing serious, light or dark. */
export async function expectAccessible(page: Page) {
  // Next streams the title, so it is briefly absent after a refresh: wait for it here, where axe would not.
  await expect(page).toHaveTitle(/./);
  for (const colorScheme of ['dark', 'light'] as const) {
    // Without motion, no toast is caught half faded.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Legacy mode saves opening a second page. No script, axe included, runs in a sandboxed frame.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ iframes: false, resultTypes: ['violations'] });
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations
      .filter(({ id, impact }) => id !== 'document-title' && (impact === 'serious' || impact === 'critical'))
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    expect(serious, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
}

/** At 390 px the page does not scroll sideways. */
export async function expectFitsPhone(page: Page) {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), page.url())
    .toBeLessThanOrEqual(390);
  await page.setViewportSize(before);
}

/** Both checks. With SCREENSHOTS set to a folder, it also saves the page there: light, dark and on a phone. */
export async function checkPage(page: Page, name: string) {
  await expectAccessible(page);
  await expectFitsPhone(page);
  if (!process.env.SCREENSHOTS) return;
  const before = page.viewportSize();
  for (const look of ['dark', 'phone', 'light']) {
    await page.emulateMedia({ colorScheme: look === 'dark' ? 'dark' : 'light' });
    await page.setViewportSize(look === 'phone' ? { width: 390, height: 844 } : before);
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${look}.png`, fullPage: true });
  }
}
