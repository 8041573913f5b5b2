import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { collectErrors, openPortal, signIn } from '../support/browser';
import { type Hookwell, startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';

let hookwell: Hookwell;
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let errors: string[];

// The publisher's site, which frames the address in its query.
const publisher = createServer((request, response) => {
  const src = new URL(request.url, 'http://local').searchParams.get('frame');
  response.setHeader('content-type', 'text/html').end(`<iframe src="${src}" width="1200" height="650"></iframe>`);
});
const publisherUrl = () => `http://localhost:${publisher.address()['port']}`;

test.beforeAll(async () => {
  await once(publisher.listen(0, '127.0.0.1'), 'listening');
  receiver = await startReceiver();
  hookwell = await startHookwell({ env: { PORTAL_FRAME_ANCESTORS: publisherUrl() } });
});
test.afterAll(() => Promise.all([hookwell.stop(), receiver.stop(), publisher.close()]));
test.beforeEach(({ page }) => void (errors = collectErrors(page)));
test.afterEach(() => expect(errors).toEqual([]));

const rows = (page) => page.locator('tbody tr');

async function exported(page, scope = page) {
  const [download] = await Promise.all([page.waitForEvent('download'), scope.getByText('Export CSV').click()]);
  return (await readFile(await download.path(), 'utf8')).match(/msg_\w+/g);
}

test('what a filter shows is what is applied', async ({ page }) => {
  const log = await newLog(hookwell, receiver.url);
  const tagged = await log.publish({ tags: ['vip'] });
  await log.publish();
  const path = `${await openPortal(page, hookwell, log.app)}/deliveries`;
  await page.goto(path);
  const [search, until] = [page.getByRole('searchbox'), page.getByLabel('Until')];
  const period = page.getByLabel('Published', { exact: true });

  await test.step('a tag without Enter, then Back, Forward and reload', async () => {
    await search.fill('vi');
    await expect(page.getByText('No deliveries match')).toBeVisible();
    await page.keyboard.type('p');
    await expect(rows(page)).toHaveText([new RegExp(tagged)]);
    await page.goBack();
    await expect(rows(page)).toHaveCount(2);
    await expect(search).toHaveValue('');
    await page.goForward();
    await expect(search).toHaveValue('vip');
    await page.reload();
    await expect(search).toHaveValue('vip');
    await expect(rows(page)).toHaveCount(1);
  });

  await test.step('an export straight after typing', async () => {
    await page.goto(path);
    await search.fill('vip');
    expect(await exported(page)).toEqual([tagged]);
  });

  await test.step('times, then Clear filters and Back', async () => {
    await period.selectOption('Choose times…');
    await until.fill('2020-01-01T00:00');
    await expect(page).toHaveURL(/until=20(20|19)/);
    await until.fill('2021-06-01T00:00');
    await expect(page).toHaveURL(/until=2021/);
    await page.goBack();
    await expect(until).toHaveValue('2020-01-01T00:00');
    await page.getByRole('link', { name: 'Clear filters' }).click();
    await expect(rows(page)).toHaveCount(2);
    await expect(period).toHaveValue('Any time');
    await expect(until).toBeHidden();
    await expect(search).toHaveValue('');
    await page.goBack();
    await expect(until).toHaveValue('2020-01-01T00:00');
  });

  await test.step('half a time says that it is not applied, until it is whole', async () => {
    const since = page.getByLabel('Since');
    await since.pressSequentially('03042019');
    await search.focus();
    await expect(page.getByText('Not applied')).toBeVisible();
    await since.focus();
    await page.keyboard.type('03042019\t0506A');
    await expect(page).toHaveURL(/since=2019-03/);
    await expect(since).toHaveValue('2019-03-04T05:06');
    await search.focus();
    await expect(page.getByText('Not applied')).toHaveCount(0);
  });

  await test.step('a status that no tab shows', async () => {
    await page.goto(`${path}?status=failed,skipped`);
    await page.getByRole('button', { name: 'Remove filter Status: failed,skipped' }).click();
    await expect(rows(page)).toHaveCount(2);
  });
});

test("the console's searches and the audit log filter in the same way", async ({ page }) => {
  await hookwell.svix.application.create({ name: 'Zebra Freight' });
  await hookwell.svix.application.create({ name: 'Yak Mills' });
  await signIn(page, hookwell, { to: '/admin/subscribers' });
  await page.getByLabel('Search subscribers').fill('zebra');
  await expect(rows(page)).toHaveText([/Zebra Freight/]);

  await page.goto(`${hookwell.url}/admin/audit`);
  await page.getByLabel('Who').fill('nobody');
  await expect(page.getByText('No entries match')).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel('Who')).toHaveValue('');
  await expect(rows(page).first()).toBeVisible();
});

test("in another site's frame, Export CSV saves the log, and a refusal shows on the page", async ({ page }) => {
  const log = await newLog(hookwell, receiver.url);
  const event = await log.publish();
  const { url } = await hookwell.svix.authentication.appPortalAccess(log.app, {});
  await page.goto(`${publisherUrl()}?${new URLSearchParams({ frame: url })}`);
  const frame = page.frameLocator('iframe');
  await frame.getByRole('link', { name: 'Deliveries' }).click();
  await expect(frame.getByRole('searchbox')).toBeEnabled();
  expect(await exported(page, frame)).toEqual([event]);

  const saved = [];
  page.on('download', (download) => saved.push(download));
  const [, portal] = page.frames();
  await portal.evaluate(async () => {
    // A hidden page is not refreshed, so it keeps its button when its link ends.
    Object.defineProperty(document, 'hidden', { value: true });
    for (let response; response?.status !== 429; await response.text()) response = await fetch('deliveries/export');
  });
  await frame.getByText('Export CSV').click();
  await expect(frame.getByText('Too many tries')).toBeVisible();

  await hookwell.svix.authentication.expireAll(log.app, {});
  await frame.getByText('Export CSV').click();
  await expect(frame.getByText('your link has expired')).toBeVisible();
  expect(saved).toEqual([]);
});

test('on a phone, rows name their event, and the overview tells of a backlog', async ({ page }) => {
  const log = await newLog(hookwell, `${receiver.url}before`, { description: 'Billing' });
  const id = await log.publish();
  await log.publish({ eventId: 'inv-1042' });
  await log.reach('success', 'success');
  await log.patch({ url: `${receiver.url}after`, throttleRate: 1 });
  await page.setViewportSize({ width: 390, height: 844 });
  const portal = await openPortal(page, hookwell, log.app);
  await expect(page.getByText('none has events to catch up on')).toBeVisible();

  for (const list of ['events', 'deliveries']) {
    await page.goto(`${portal}/${list}`);
    await expect(rows(page)).toContainText(['inv-1042', id], { useInnerText: true });
  }
  await rows(page).getByRole('link').first().click();
  await expect(page.getByRole('list', { name: 'Attempts' })).toContainText(`now at ${receiver.url}after`);
  await expect(page.getByRole('list', { name: 'Attempts' })).toContainText(`To ${receiver.url}before`);

  await hookwell.sql(`select hookwell.publish($1, 'invoice.paid', '{}') from generate_series(1, 2000)`, [log.app]);
  await page.goto(portal);
  await expect(page.getByText(/1,\d{3} for Billing, sent at most 1 a second/)).toBeVisible();
  await expect(page.getByText('none has events to catch up on')).toBeHidden();
});
