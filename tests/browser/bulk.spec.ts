import { expect, test } from '@playwright/test';
import { checkPage, collectErrors, signIn } from '../support/browser';
import { type Hookwell, startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';

let hookwell: Hookwell;
let receiver;

test.beforeAll(async () => {
  [hookwell, receiver] = await Promise.all([startHookwell({ env: { RETRY_SCHEDULE: 'none' } }), startReceiver(200)]);
});
test.afterAll(() => Promise.all([hookwell.stop(), receiver.stop()]));

const button = (page, name) => page.getByRole('button', { name, exact: true });

test('dialogs act on their count, and a recovery says why it waits and why it ended', async ({ page }) => {
  const errors = collectErrors(page);
  const dialog = page.getByRole('dialog');
  const log = await newLog(hookwell, receiver.url, { paused: true });
  const other = await log.addEndpoint({ url: `${receiver.url}other` });
  await log.storeFailures(4);
  await signIn(page, hookwell, { to: `/portal/${log.app}/deliveries?unresolved=1` });

  await button(page, 'Dismiss all').click();
  await expect(button(page, 'Dismiss 4 deliveries')).toBeEnabled();
  await log.storeFailures(3, Date.now() - 60_000);
  await button(page, 'Dismiss 4 deliveries').click();
  await expect(page.getByText('Dismissed 4 deliveries')).toBeVisible();

  await button(page, 'Recover').click();
  await expect(button(page, 'Recover 3 deliveries')).toBeEnabled();
  await expect(dialog).toContainText('Deliveries will wait while the endpoint is paused.');
  await log.storeFailures(1, Date.now() - 120_000);
  await hookwell.sql('update hookwell.delivery set dismissed_at = null where endpoint_id = $1', [log.endpoint]);
  await button(page, 'Recover 3 deliveries').click();
  await expect(dialog).toContainText('More deliveries match than were counted');
  await button(page, 'Recover 8 deliveries').click();
  await expect(dialog).toContainText(/Waiting.*8 deliveries wait, because the endpoint is paused/);
  await checkPage(page, 'recovery-waiting');
  await log.patch({ disabled: true });
  await expect(dialog).toContainText(/Cut short.*8 deliveries were not sent, because the endpoint was disabled/);

  await page.goto(`${hookwell.url}/portal/${log.app}/endpoints/${log.endpoint}`);
  await expect(page.getByRole('link', { name: 'This endpoint’s part of a recovery: 8 deliveries' })).toBeVisible();
  await page.goto(`${hookwell.url}/portal/${log.app}/endpoints/${other}`);
  await expect(page.getByRole('heading', { name: 'Recent deliveries' })).toBeVisible();
  await expect(page.getByRole('progressbar', { name: 'Recovery' })).toHaveCount(0);
  expect(errors).toEqual([]);
});

test('a refused replay shows the answers, and a recovery of nothing says why', async ({ page }) => {
  const dialog = page.getByRole('dialog');
  const log = await newLog(hookwell, receiver.url);
  await Promise.all([log.publish(), log.publish()]);
  await log.reach('success', 'success');
  receiver.respondWith(409);
  await signIn(page, hookwell, { to: `/portal/${log.app}/deliveries?status=delivered` });
  await button(page, 'Replay').click();
  await button(page, 'Replay 2 deliveries').click();
  await expect(dialog).toContainText(/Finished.*0 delivered · 2 not accepted.*2 × 409 .*stay delivered/);

  await page.goto(`${hookwell.url}/portal/${log.app}/recoveries`);
  await button(page, 'Recover').click();
  await expect(dialog).toContainText('There is nothing to send.All of these were delivered.');
});

test('on a phone, alerts show their time and tell apart the endpoints on one host', async ({ page }) => {
  receiver.respondWith(500);
  const log = await newLog(hookwell, `${receiver.url}hooks/orders`, { description: 'Orders' });
  await log.addEndpoint({ url: `${receiver.url}hooks/refunds` });
  await log.publish();
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, hookwell, { to: `/portal/${log.app}/alerts` });
  for (const path of ['orders', 'refunds']) {
    const row = page.getByRole('row').filter({ hasText: `127.0.0.1:${receiver.port}/hooks/${path}` });
    await expect(row.locator('time:visible')).toBeInViewport({ timeout: 20_000 });
  }
});
