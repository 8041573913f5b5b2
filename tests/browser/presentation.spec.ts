import { expect, test } from '@playwright/test';
import { collectErrors, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

let hookwell, receiver;

test.beforeAll(async () => ([hookwell, receiver] = await Promise.all([startHookwell(), startReceiver()])));
test.afterAll(() => Promise.all([hookwell.stop(), receiver.stop()]));

test('a new install leads through its screens, and shows any name, accent and description well', async ({ page }) => {
  const errors = collectErrors(page);
  const visit = (path) => page.goto(hookwell.url + path);
  const link = (name) => page.getByRole('main').getByRole('link', { name });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const description = 'Takes every invoice for the ledger. '.repeat(28).trim();

  await test.step('the checklist links to the screens', async () => {
    await signIn(page, hookwell);
    await expect(link('Go to subscribers')).toHaveAttribute('href', '/admin/subscribers');
    await hookwell.api('POST', '/app', { name: 'Acme', uid: 'acme' });
    await page.reload();
    await expect(link('Add an endpoint')).toHaveAttribute('href', /\/endpoints\/new$/);
    await link('Go to Publish').click();
    await expect(page.getByLabel('Subscriber')).toHaveValue('acme');
    await page.getByLabel('Event type').fill('invoice.paid');
    await page.getByLabel('Payload').fill('{}');
    await page.getByLabel('Tags').fill('black friday');
    await button('Publish event').click();
    await expect(page.getByLabel('Tags')).toHaveAccessibleDescription(/“black friday” has a space/);
  });

  await test.step('the name shows whole, and a black accent shows in the dark', async () => {
    await visit('/admin/settings/branding');
    await expect(button('Save')).toBeEnabled();
    await page.getByLabel('Name').fill('Northwind Payments');
    await page.getByLabel('Accent colour').fill('#000');
    await button('Save').click();
    const name = page.locator('aside').getByText('Northwind Payments');
    await expect.poll(() => name.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
    await expect(button('Save')).toHaveCSS('background-color', 'rgb(0, 0, 0)');
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect(button('Save')).toHaveCSS('background-color', /^rgb\(2\d\d, 2\d\d, 2\d\d\)$/);
    await expect(button('Save')).toHaveCSS('color', 'rgb(0, 0, 0)');
    await visit('/admin/audit');
    await expect(page.getByText('Accent colour changed from #5350e0 to #000000')).toBeVisible();
  });

  await test.step("a long description leaves room on a phone's screen", async () => {
    const { body } = await hookwell.api('POST', '/app/acme/endpoint', { url: receiver.url, description });
    await page.setViewportSize({ width: 390, height: 844 });
    await visit(`/portal/acme/endpoints/${body.id}`);
    const height = async () => (await page.getByRole('heading', { level: 1 }).boundingBox()).height;
    await expect.poll(height).toBeLessThan(70);
    await button('Show all').click();
    await expect.poll(height).toBeGreaterThan(400);
  });
  expect(errors).toEqual([]);
});
