import { expect, type Page, test } from '@playwright/test';
import { collectErrors, openPortal, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';

let hookwell, receiver, log, errors;

test.beforeAll(async () => void (hookwell = await startHookwell()));
test.afterAll(() => hookwell?.stop());

test.beforeEach(async ({ page }) => {
  errors = collectErrors(page);
  receiver = await startReceiver();
  log = await newLog(hookwell, receiver.url, { timeoutSeconds: 120 });
});
test.afterEach(async () => {
  await receiver.stop();
  expect(errors).toEqual([]);
});

const button = (page, name: string) => page.getByRole('button', { name, exact: true });
const text = (page: Page, words) => page.getByRole('main').getByText(words);
const endpointPage = (section = '') => `${hookwell.url}/portal/${log.app}/endpoints/${log.endpoint}${section}`;

async function openFailure(page: Page) {
  await log.storeFailures(1);
  await page.goto(`${hookwell.url}/portal/${log.app}/deliveries`);
  await page
    .getByRole('link', { name: /invoice\.paid/ })
    .first()
    .click();
  await expect(button(page, 'Copy as cURL')).toBeEnabled();
}

test('the publisher’s pause holds a subscriber’s buttons, and warns staff', async ({ page, context }) => {
  await hookwell.api('PATCH', `/app/${log.app}`, { paused: true });
  await openPortal(page, hookwell, log.app);
  await openFailure(page);
  const delivery = page.url();
  await expect(text(page, 'A resend cannot be sent while')).toBeVisible();
  await expect(button(page, 'Resend')).toBeDisabled();
  await page.goto(endpointPage());
  await expect(text(page, 'A test event cannot be sent while')).toBeVisible();

  await context.clearCookies();
  await signIn(page, hookwell);
  await page.goto(delivery);
  await expect(text(page, 'A resend from you goes out all the same')).toBeVisible();
  await button(page, 'Resend anyway').click();
  await expect(text(page, 'The endpoint answered 200')).toBeVisible();
});

test('a slow resend still shows after a reload, and on another process', async ({ page, context }) => {
  const { promise, resolve: answer } = Promise.withResolvers();
  receiver.respondWith(() => promise);
  const other = await hookwell.another();
  await openPortal(page, hookwell, log.app);
  await openFailure(page);
  await button(page, 'Resend').click();
  await receiver.waitFor(1);

  await page.reload();
  const second = await context.newPage();
  await second.goto(page.url().replace(hookwell.url, other.url));
  for (const tab of [page, second]) {
    await expect(text(tab, 'is waiting for the endpoint’s answer')).toBeVisible();
    await expect(button(tab, 'Resend')).toHaveAttribute('aria-disabled', 'true');
  }
  await second.close();

  answer(200);
  await expect(text(page, '200 Delivered')).toBeVisible();
  await expect(button(page, 'Resend')).toBeEnabled();
  expect(receiver.requests).toHaveLength(1);
});

test('a paused and disabled endpoint has one notice, and Recover never opens later by itself', async ({ page }) => {
  await log.patch({ paused: true, disabled: true });
  await openPortal(page, hookwell, log.app);
  await page.goto(endpointPage());
  await expect(text(page, /Its events are skipped.*because it is also paused/)).toBeVisible();
  await expect(text(page, 'Deliveries are paused')).toBeHidden();

  await button(page, 'Enable endpoint').click();
  await expect(text(page, 'Deliveries are paused')).toBeVisible();
  await log.storeFailures(1);
  await expect(page.getByRole('link', { name: 'Failed 1' })).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page).toHaveURL(endpointPage());

  await log.patch({ disabled: true });
  await page.reload();
  await button(page, 'Enable endpoint').click();
  await expect(button(page.getByRole('dialog'), 'Recover 1 delivery')).toBeEnabled();
  await expect(page).toHaveURL(endpointPage());
});

test('a change of scheme says what becomes of a rotation, and clears the checker’s verdict', async ({ page }) => {
  await hookwell.svix.endpoint.rotateSecret(log.app, log.endpoint, {});
  await log.publish();
  const [{ headers, body }] = await receiver.waitFor(1);
  await openPortal(page, hookwell, log.app);
  await page.goto(endpointPage('/signing'));
  await expect(button(page, 'Check signature')).toBeEnabled();
  await page.getByLabel('Headers that arrived').fill(JSON.stringify(headers));
  await page.getByLabel('Body that arrived').fill(String(body));
  await button(page, 'Check signature').click();
  await expect(text(page, /^It verifies$/)).toBeVisible();

  await page.getByLabel('Signature scheme').selectOption('github');
  await expect(text(page, 'the rotation ends now: only the new secret signs')).toBeVisible();
  await button(page, 'Save scheme').click();
  await expect(text(page, /^GitHub scheme$/)).toBeVisible();
  await expect(text(page, /^It verifies$/)).toBeHidden();
  await button(page, 'Check signature').click();
  await expect(text(page, 'so it has no GitHub signature in X-Hub-Signature-256')).toBeVisible();
});
