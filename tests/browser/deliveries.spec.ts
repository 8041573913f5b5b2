import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { checkPage, collectErrors, openPortal, signIn } from '../support/browser';
import { type Hookwell, startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

let hookwell: Hookwell;
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let errors: string[];

test.beforeAll(async () => void (hookwell = await startHookwell()));
test.afterAll(() => hookwell.stop());
test.beforeEach(async ({ page }) => {
  receiver = await startReceiver({ status: 503, body: '<b>Back soon</b>' });
  errors = collectErrors(page);
});
test.afterEach(async () => {
  await receiver.stop();
  expect(errors).toEqual([]);
});

const rows = (page) => page.getByRole('table', { name: 'Deliveries' }).locator('tbody tr');
const panel = (page) => page.getByRole('region', { name: 'Delivery', exact: true });
const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test('a delivery that always fails ends as failed, and Resend delivers it', async ({ page, context }) => {
  const log = await newLog(hookwell, receiver.url, { retrySchedule: '50ms,50ms' });
  const portal = await openPortal(page, hookwell, log.app);
  await page.goto(`${portal}/deliveries`);
  await expect(page.getByText('No deliveries yet')).toBeVisible();
  await checkPage(page, 'deliveries-empty');

  const payload = '{"ledger":9007199254740993,"fee":1.50,"10":2,"2":3,"note":"Grüße 🦊"}';
  const event = await log.publish({ eventId: 'inv-1042' }, payload);
  await expect(rows(page)).toContainText(['Failed']);
  await page.getByRole('link', { name: 'invoice.paid' }).click();
  const detail = panel(page);
  await expect(detail.getByRole('listitem')).toHaveCount(3);
  await expect(detail.getByRole('listitem').first()).toContainText('down or overloaded (HTTP 503)');
  await expect(detail.getByRole('group', { name: 'Response body' })).toHaveText('<b>Back soon</b>');
  await expect(detail).toContainText('Recoverable until');
  await detail.getByText('Request headers').first().click();
  await expect(detail.getByRole('group', { name: 'Request headers' })).toContainText(`webhook-id: ${event}`);
  await expect(detail.getByRole('group', { name: 'payload' })).toContainText(
    /9007199254740993,\s*"fee": 1\.50,\s*"10"/,
  );
  await checkPage(page, 'delivery');
  await button(detail, 'Raw').click();
  await expect(detail.getByRole('group', { name: 'raw payload' })).toHaveText(payload);

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(detail, 'Copy as cURL').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`'webhook-id: ${event}'`);

  receiver.respondWith({ status: 200, body: 'Thanks' });
  await button(detail, 'Resend').click();
  await expect(detail.getByRole('status')).toContainText(/answered 200.*Thanks/);
  await expect(rows(page)).toContainText(['Delivered']);
  expect(receiver.requests.map(({ body }) => String(body))).toEqual(Array(4).fill(payload));
});

test('at 3 a.m., on a phone: see what broke, prove the fix, catch up and watch it finish', async ({ page }) => {
  const log = await newLog(hookwell, receiver.url);
  await log.patch({ disabled: true });
  await log.publish();
  await log.reach('canceled');
  await log.patch({ disabled: false });
  for (const eventType of ['invoice.paid', 'invoice.paid', 'customer.created', 'refund.made'])
    await log.publish({ eventType });
  // Some hours into the default schedule: nothing is exhausted, and no retry is due for hours.
  const age = `update hookwell.queue set step = 6, due_at = now() + interval '3 hours'
    where subscriber_id = $1 and logged and lease is null returning 1`;
  await until('four waiting retries', async () => (await hookwell.sql(age, [log.app])).length === 4);

  await page.setViewportSize({ width: 390, height: 844 });
  const portal = await openPortal(page, hookwell, log.app);
  await page.goto(`${portal}/deliveries?unresolved=1&recover=1`);
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('4 waiting · 1 skipped');
  await expect(dialog).toContainText(/has been failing since.*down or overloaded/);
  await checkPage(page, 'recover');
  await button(dialog, 'Cancel').click();
  await expect(page).toHaveURL(/unresolved=1$/);
  await page.reload();
  await expect(rows(page)).toHaveCount(5);
  await checkPage(page, 'unresolved');

  await page.getByRole('link', { name: 'refund.made' }).click();
  await expect(button(panel(page), 'Resend')).toBeInViewport();
  await expect(panel(page)).toContainText('Next retry in 3 h');
  await button(panel(page), 'Resend').click();
  await expect(panel(page).getByRole('status')).toContainText('HTTP 503');
  receiver.respondWith(200);
  await button(panel(page), 'Resend').click();
  await expect(panel(page).getByRole('status')).toContainText('answered 200');
  await page.getByRole('link', { name: 'Close delivery' }).click();

  let release;
  const held = new Promise((resolve) => (release = resolve));
  receiver.respondWith(() => held);
  await button(page, 'Recover').click();
  await dialog.getByLabel('Published', { exact: true }).selectOption('Last 6 hours');
  await button(dialog, 'Recover 4 deliveries').click();
  await expect(dialog).toContainText('0 delivered · 0 failed again · 4 remaining');
  release(200);
  await expect(dialog).toContainText(/Finished.*4 delivered · 0 failed again · 0 remaining/);
  await checkPage(page, 'recovered');
  await button(dialog, 'Done').click();
  await expect(page.getByText('Nothing is unresolved')).toBeVisible();
  await log.reach(...Array(5).fill('success'));
});

test('filters, pages and the open row live in the address, and keys step through rows', async ({ page }) => {
  const log = await newLog(hookwell, receiver.url, { retrySchedule: 'none' });
  const stored = await log.storeFailures(55);
  await log.addEndpoint({ url: `${receiver.url}users`, eventTypes: ['user.*'] });
  receiver.respondWith(200);
  await log.publish({ eventType: 'invoice.void', eventId: 'inv-7', tags: ['vip'] });
  await page.goto(`${await openPortal(page, hookwell, log.app)}/deliveries`);
  await expect(rows(page).first()).toContainText('Delivered');
  await checkPage(page, 'deliveries');

  await page.getByRole('link', { name: 'Failed', exact: true }).click();
  await expect(rows(page).first()).toContainText('Failed');
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(rows(page)).toHaveCount(5);
  await rows(page).first().getByRole('link').press('Enter');
  await expect(panel(page)).toContainText(stored[4]);
  await page.keyboard.press('ArrowDown');
  await expect(panel(page)).toContainText(stored[3]);
  await page.reload();
  await expect(button(panel(page), 'Resend')).toBeEnabled();
  await page.keyboard.press('Escape');
  await expect(panel(page)).toBeHidden();
  await expect(rows(page).nth(1).getByRole('link')).toBeFocused();

  await page.getByRole('searchbox').fill(' vip ');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No deliveries match')).toBeVisible();
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(rows(page)).toHaveCount(50);
  await page.getByLabel('Event type').selectOption('invoice.void');
  await expect(rows(page)).toHaveCount(1);
  await page.getByLabel('Published', { exact: true }).selectOption('Choose times…');
  await page.getByLabel('Until').fill('2020-01-01T00:00');
  await expect(page.getByText('No deliveries match')).toBeVisible();
  await page.getByLabel('Since').fill('2021-01-01T00:00');
  await expect(page.getByText('The end must not be before the start')).toBeVisible();

  await page.getByRole('link', { name: 'Events', exact: true }).click();
  await expect(page.getByRole('cell', { name: 'inv-7', exact: true })).toBeVisible();
  await checkPage(page, 'events');
  await page.getByRole('link', { name: 'invoice.void' }).click();
  await expect(page.getByText('It does not take invoice.void, only user.*')).toBeVisible();
  await expect(button(page, 'Cancel event')).toBeHidden();
  await checkPage(page, 'event');
});

test('the server refuses the writes of a read-only link', async ({ page }) => {
  const log = await newLog(hookwell, receiver.url);
  await log.storeFailures(1);
  const portal = await openPortal(page, hookwell, log.app);
  await page.goto(`${portal}/deliveries`);
  await rows(page).getByRole('link').click();
  await button(page, 'Recover').click();
  const recover = button(page, 'Recover 1 delivery');
  await expect(recover).toBeEnabled();

  // The page keeps its buttons while its link is narrowed.
  await page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
  await hookwell.sql(`update hookwell.portal_token set capabilities = '{ViewBase}' where subscriber_id = $1`, [
    log.app,
  ]);
  const refusal = page.getByText('This portal link does not allow this');
  await recover.click();
  await expect(refusal).toBeVisible();
  await page.keyboard.press('Escape');
  await button(page, 'Resend').click();
  await expect(refusal).toBeVisible();
  expect(await hookwell.sql('select from hookwell.recovery where subscriber_id = $1', [log.app])).toEqual([]);
  expect(receiver.requests).toEqual([]);

  const readOnly = await page.context().newPage();
  await readOnly.goto(page.url());
  await expect(panel(readOnly)).toContainText('Failed');
  await expect(readOnly.getByRole('button', { name: /Resend|Recover|cURL/ })).toHaveCount(0);
});

test('an admin cancels a recovery, exports, dismisses, and cancels an event', async ({ page }) => {
  const log = await newLog(hookwell, receiver.url, { paused: true });
  const events = await log.storeFailures(3);
  const failures = `/admin/deliveries?subscriber=${log.app}&unresolved=1`;
  await signIn(page, hookwell, { to: failures });
  await button(page, 'Recover').click();
  await button(page, 'Recover 3 deliveries').click();
  await log.reach('pending', 'pending', 'pending');
  await page.goto(`${hookwell.url}/admin/recoveries`);
  await checkPage(page, 'recoveries');
  await page.getByRole('link', { name: 'Recovery of 3 deliveries' }).click();
  await expect(page.getByRole('heading', { name: 'Recovery', exact: true })).toBeVisible();
  await checkPage(page, 'recovery');
  await button(page, 'Cancel recovery').click();
  await expect(page.getByText('3 not sent')).toBeVisible();
  await log.reach('fail', 'fail', 'fail');

  await page.goto(hookwell.url + failures);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()]);
  expect((await readFile(await download.path(), 'utf8')).match(/msg_\w+/g)).toEqual(events.toReversed());
  await checkPage(page, 'console-deliveries');
  await button(page, 'Dismiss all').click();
  await page.getByLabel('Note').fill('Ticket 7');
  await button(page, 'Dismiss 3 deliveries').click();
  await expect(rows(page)).toHaveCount(0);

  await page.goto(`${hookwell.url}/portal/${log.app}/events/${await log.publish()}`);
  await button(page, 'Cancel event').click();
  await button(page.getByRole('dialog'), 'Cancel event').click();
  await expect(rows(page)).toContainText(['Cancelled']);
});
