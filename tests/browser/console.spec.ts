import { exec } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { inRoot } from '../../scripts/run.js';
import { acceptInvitation, checkPage, collectErrors, invite, openPortal, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

let hookwell, receiver, errors;

test.beforeEach(async ({ page }) => {
  hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none' } });
  receiver = await startReceiver();
  errors = collectErrors(page);
});

test.afterEach(async () => {
  await Promise.all([hookwell.stop(), receiver.stop()]);
  expect(errors).toEqual([]);
});

const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
const link = (scope, name) => scope.getByRole('link', { name, exact: typeof name === 'string' });
const field = (scope, name) => scope.getByLabel(name, { exact: true });
const row = (page, text) => page.getByRole('row').filter({ hasText: text });
const heading = (page, name) => page.getByRole('heading', { name, exact: true });
const visit = (page, path) => page.goto(hookwell.url + path);

async function confirm(page, trigger, label) {
  await button(page, trigger).click();
  await button(page.getByRole('dialog'), label).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

/** A subscriber with one endpoint, at `/<uid>` on the receiver, and `events` published to it. */
async function addCustomer(name, events, endpoint = {}) {
  const uid = name.toLowerCase();
  const { body: subscriber } = await hookwell.api('POST', '/app', { name, uid });
  await hookwell.api('POST', `/app/${uid}/endpoint`, { url: receiver.url + uid, ...endpoint });
  const messages = Array.from({ length: events }, (_, n) => ({ app: uid, eventType: 'invoice.paid', payload: { n } }));
  expect((await hookwell.api('POST', '/batch/msg', { messages })).status).toBe(202);
  return subscriber;
}

const statusesOf = async ({ id }) =>
  Object.fromEntries(
    (
      await hookwell.sql('select status, count(*)::int from hookwell.delivery where subscriber_id = $1 group by 1', [
        id,
      ])
    ).map(({ status, count }) => [status, count]),
  );

test('support finds who is hit, resends exactly those, watches it and closes the ticket', async ({ page, browser }) => {
  const answers = {
    '/acme': { status: 503, body: '<b>upstream is down</b>' },
    '/globex': { status: 503 },
    '/initech': { status: 401 },
  };
  receiver.respondWith(({ path }) => answers[path] ?? 200);
  const acme = await addCustomer('Acme', 40);
  const globex = await addCustomer('Globex', 7);
  const initech = await addCustomer('Initech', 3);
  for (const name of ['Hooli', 'Umbrella', 'Wayne']) await addCustomer(name, 2);
  const adminPage = await browser.newPage();
  await signIn(adminPage, hookwell);
  await acceptInvitation(page, await invite(adminPage, hookwell, { email: 'support@example.com', role: 'Support' }));

  await test.step('is it us or them?', async () => {
    await expect(link(page, '50')).toBeVisible();
    await checkPage(page, 'console-overview');
    await link(page, '50').click();
    await expect(page.getByText('The fault is probably with the receivers')).toBeVisible();
    await expect(row(page, 'Acme')).toContainText('503 <b>upstream is down</b>');
    await checkPage(page, 'console-failures');
  });

  await test.step('who is hit?', async () => {
    await link(page, 'By cause').click();
    await expect(row(page, '2 endpoints of 2 subscribers')).toContainText('Unavailable');
    await link(page, 'Unavailable').click();
    await expect(page.getByRole('table', { name: 'Failures by endpoint' }).getByRole('link')).toHaveText([
      'Acme',
      'Globex',
    ]);
    await checkPage(page, 'console-failure-group');
    const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Export CSV').click()]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n'),
    ).toHaveLength(1 + 47);
  });

  await test.step('one resend proves the fix, and the rest of the group follows', async () => {
    await link(page, 'Acme').click();
    await expect(heading(page, 'Acme: Unavailable')).toBeVisible();
    await expect(button(page, 'Disable endpoint')).toHaveCount(0);
    const group = page.url();
    delete answers['/acme'];
    await link(page, 'Open this delivery').click();
    await button(page, 'Resend').click();
    await expect(page.getByText('The endpoint answered 200')).toBeVisible();
    await page.goto(group);
    await button(page, 'Resend all').click();
    await button(page, 'Recover 39 deliveries').click();
    await expect(page.getByRole('dialog').getByRole('progressbar')).toHaveAttribute('aria-valuenow', '39');
    await button(page, 'Done').click();
    await expect(heading(page, 'Nothing is left in this group')).toBeVisible();
    expect([await statusesOf(acme), await statusesOf(globex)]).toEqual([{ delivered: 40 }, { failed: 7 }]);
  });

  await test.step('an admin disables a dead endpoint, and support dismisses its group', async () => {
    await visit(adminPage, '/admin/failures?subscriber=initech');
    await link(adminPage, 'Initech').click();
    await confirm(adminPage, 'Disable endpoint', 'Disable endpoint');
    await expect(button(adminPage, 'Enable endpoint')).toBeVisible();
    await link(page, 'Back to failures').click();
    await link(page, 'Initech').click();
    await expect(heading(page, 'Initech')).toBeVisible();
    await button(page, 'Dismiss all').click();
    await field(page, 'Note').fill('They have left');
    await button(page, 'Dismiss 3 deliveries').click();
    await link(page, 'Back to failures').click();
    await expect(page.getByRole('table').getByRole('link')).toHaveText(['Globex']);
  });

  await test.step('all that is left is resent at once', async () => {
    delete answers['/globex'];
    await button(page, 'Resend all').click();
    await button(page, 'Recover 7 deliveries').click();
    await button(page, 'Done').click();
    await expect(heading(page, 'Nothing to review')).toBeVisible();
    await expect.poll(() => statusesOf(globex)).toEqual({ delivered: 7 });
    expect(await statusesOf(initech)).toEqual({ failed: 3 });
  });

  await test.step('the audit log tells who did it', async () => {
    await visit(page, '/admin/audit');
    await field(page, 'Who').fill(' Support@ ');
    await field(page, 'Action').selectOption({ label: 'Delivery dismissed' });
    await expect(page.locator('tbody tr')).toHaveText([/They have left.*Initech/]);
  });

  await test.step('support is offered nothing that creates or deletes', async () => {
    for (const path of ['subscribers', `subscribers/${acme.id}`, 'api-keys', 'event-types', 'settings']) {
      expect((await visit(page, `/admin/${path}`)).status()).toBe(200);
      await expect(
        page
          .getByRole('main')
          .locator('a, button')
          .filter({ hasText: /^(New|Edit|Delete|Pause|Publish|Save)/ }),
      ).toHaveCount(0);
    }
    for (const path of ['publish', 'event-types/new']) expect((await visit(page, `/admin/${path}`)).status()).toBe(404);
  });
  await adminPage.close();
});

test('an admin takes an empty install to its first webhook, and manages it', async ({ page }) => {
  const dialog = page.getByRole('dialog');
  let key;
  const runCommand = async (name) => {
    const command = await page.getByRole('group', { name }).innerText();
    await promisify(exec)(command, { env: { PATH: process.env.PATH, API_KEY: key } });
  };
  await signIn(page, hookwell);
  await checkPage(page, 'console-checklist');

  await test.step("a new API key runs the checklist's commands", async () => {
    await visit(page, '/admin/api-keys');
    await button(page, 'New API key').click();
    await field(dialog, 'Name').fill('Backend');
    await button(page, 'Create API key').click();
    key = await dialog.locator('code').innerText();
    await button(page, 'Done').click();
    await visit(page, '/admin');
    await runCommand('command to create a subscriber');
    await hookwell.api('POST', '/app/acme/endpoint', { url: receiver.url });
    await runCommand('command to publish an event');
    expect(String((await receiver.waitFor(1))[0].body)).toBe('{"id":"in_1"}');
  });

  await test.step('the key shows its last use, never itself, and can be revoked', async () => {
    await visit(page, '/admin/api-keys');
    await expect(row(page, 'Backend')).not.toContainText('Never');
    expect(await page.content()).not.toContain(key);
    await checkPage(page, 'console-api-keys');
    await confirm(page, 'Revoke', 'Revoke key');
    await expect(row(page, 'Backend')).toContainText('Revoked');
    expect((await hookwell.api('GET', '/app', undefined, { authorization: `Bearer ${key}` })).status).toBe(401);
  });

  await test.step('an event type validates what the form publishes, which arrives as typed', async () => {
    await visit(page, '/admin/event-types/new');
    await field(page, 'Name').fill('order.placed');
    await field(page, 'Example').fill('{"total": 1}');
    await field(page, 'JSON Schema').fill('{"required": ');
    await field(page, 'Validate payloads').check();
    await button(page, 'Create event type').click();
    await expect(field(page, 'JSON Schema')).toHaveAccessibleDescription(/This is not JSON/);
    await field(page, 'JSON Schema').fill('{"type": "object", "required": ["total"]}');
    await button(page, 'Create event type').click();
    await expect(row(page, 'invoice.paid')).toContainText('Unlisted');
    await checkPage(page, 'console-event-types');
    await link(page, 'order.placed').click();
    await expect(heading(page, 'order.placed')).toBeVisible();
    await checkPage(page, 'console-event-type');

    await link(page, 'Publish an event').click();
    await expect(field(page, 'Payload')).toHaveValue('{"total": 1}');
    await field(page, 'Subscriber').fill('acme');
    await field(page, 'Payload').fill('{}');
    await button(page, 'Publish event').click();
    await expect(field(page, 'Payload')).toHaveAccessibleDescription(/total/);
    await checkPage(page, 'console-publish');
    const payload = ' {\n  "total": 12345678901234567890.10, "é": "☃"\n}\n';
    await field(page, 'Payload').fill(payload);
    await field(page, 'Event ID').fill('order-7');
    await button(page, 'Publish event').click();
    await page.waitForURL(/\/events\/msg_/);
    expect(String((await receiver.waitFor(2))[1].body)).toBe(payload);
  });

  await test.step('search goes straight to a single hit, and lists several', async () => {
    const eventPage = page.url();
    await visit(page, '/admin/search?q=order-7');
    await expect(page).toHaveURL(eventPage);
    await visit(page, '/admin/search?q=c');
    await expect(link(page.getByRole('main'), /./)).toHaveText(['Acme', 'invoice.paid', 'order.placed', 'Backend']);
    await checkPage(page, 'console-search');
  });

  await test.step('an event from SQL that is rejected shows, and can be tried again', async () => {
    await visit(page, '/admin/event-types/edit?name=order.placed');
    await confirm(page, 'Archive', 'Archive event type');
    // As if it had been published just before the archiving.
    await hookwell.sql(`insert into hookwell.inbox (subscriber_id, event_type, payload)
      select id, 'order.placed', '{"total": 3}' from hookwell.subscriber where uid = 'acme'`);
    await visit(page, '/admin');
    await expect(page.getByText('1 event not sent')).toBeVisible();
    await checkPage(page, 'console-rejections');
    await hookwell.api('PATCH', '/event-type/order.placed', { archived: false });
    await button(page, 'Try all again').click();
    expect(String((await receiver.waitFor(3))[2].body)).toBe('{"total": 3}');
  });

  await test.step('a subscriber is created, edited, paused, linked to and deleted', async () => {
    await visit(page, '/admin/subscribers');
    await button(page, 'New subscriber').click();
    await field(dialog, 'Name').fill('Globex');
    await field(dialog, 'UID').fill('acme');
    await button(page, 'Create subscriber').click();
    await expect(field(dialog, 'UID')).toHaveAccessibleDescription(/Another subscriber has this uid/);
    await field(dialog, 'UID').fill('globex');
    await button(page, 'Create subscriber').click();
    await button(page, 'Edit').click();
    await field(dialog, 'Throttle').fill(' 25 ');
    await button(page, 'Save').click();
    await confirm(page, 'Pause', 'Pause subscriber');
    expect((await hookwell.api('GET', '/app/globex')).body).toMatchObject({ throttleRate: 25, paused: true });
    await button(page, 'New portal link').click();
    await button(page, 'Create portal link').click();
    const token = new URL(await dialog.locator('code').innerText()).hash.replace('#key=', '');
    const withLink = async () =>
      (await hookwell.api('GET', '/app/globex/endpoint', undefined, { authorization: `Bearer ${token}` })).status;
    expect(await withLink()).toBe(200);
    await button(page, 'Done').click();
    await confirm(page, 'End all links', 'End links');
    expect(await withLink()).toBe(401);
    await checkPage(page, 'console-subscriber');
    await confirm(page, 'Delete subscriber', 'Delete for good');
    await expect(page.locator('tbody tr')).toHaveText([/Acme/]);
    await checkPage(page, 'console-subscribers');
  });

  await test.step('a pause and a missing worker are loud', async () => {
    await visit(page, '/admin/settings');
    await confirm(page, 'Pause all sending', 'Pause sending');
    await field(page, 'IP addresses or ranges').fill('203.0.113.7\n203.0.113.8');
    await button(page, 'Save addresses').click();
    await expect(page.getByText('Addresses saved')).toBeVisible();
    await checkPage(page, 'console-settings');
    await visit(page, '/admin/audit');
    await checkPage(page, 'console-audit');
    await page.goto('about:blank');
    await hookwell.restart({ WORKER: 'off' });
    await hookwell.sql(`update hookwell.install set worker_ran_at = now() - interval '1 hour'`);
    await visit(page, '/admin');
    await expect(page.getByText('Nothing is sending webhooks')).toBeVisible();
    await hookwell.cron();
    await button(page, 'Resume sending').click();
    await expect(page.getByText(/Nothing is sending webhooks|All sending is paused/)).toHaveCount(0);
    await visit(page, '/portal/acme');
    await expect(page.getByText('203.0.113.8')).toBeVisible();
  });
});

test("the portal's overview tells what broke and since when, and catches up", async ({ page }) => {
  receiver.respondWith(({ path }) => (path === '/acme' ? 401 : 200));
  await addCustomer('Acme', 5, { description: 'Billing', retrySchedule: '1h' });
  await hookwell.api('POST', '/app/acme/endpoint', { url: `${receiver.url}crm` });
  await hookwell.api('POST', '/app/acme/msg', { eventType: 'invoice.paid', payload: {} });
  await expect.poll(async () => (await hookwell.sql('select from hookwell.attempt')).length).toBe(7);
  await page.setViewportSize({ width: 390, height: 844 });
  await openPortal(page, hookwell, 'acme');
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['Billing']);
  for (const text of [/^Failing since/, 'HTTP 401', 'Is the secret current?'])
    await expect(page.getByText(text)).toBeInViewport();
  await expect(link(page, '6 waiting')).toBeInViewport();
  await expect(page.getByText('14.2%')).toBeVisible();
  await page.setViewportSize({ width: 1280, height: 800 });
  await checkPage(page, 'portal-overview');

  receiver.respondWith(200);
  await button(page, 'Recover').click();
  await button(page, 'Recover 6 deliveries').click();
  await expect(page.getByText('No endpoint needs attention')).toBeVisible();
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '6');
});

test('a member reaches no page or route of the console', async ({ page, browser }) => {
  const acme = await addCustomer('Acme', 1);
  const adminPage = await browser.newPage();
  await signIn(adminPage, hookwell);
  await acceptInvitation(
    page,
    await invite(adminPage, hookwell, { email: 'dev@example.com', role: 'Owner', subscriber: acme.id }),
  );
  await adminPage.close();

  const paths = readdirSync(inRoot('app/admin'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file))
    .map((file) => [file, `/admin/${file}`.replace(/(\/\[\[.*\]\])?\/[^/]+$/, '').replace(/\[.*?\]/g, acme.id)]);
  expect(paths.map(([, path]) => path)).toEqual(expect.arrayContaining(['/admin', '/admin/deliveries/export']));
  for (const [file, path] of paths) {
    const response = await page.request.get(`${hookwell.url}${path}?subscriber=acme`, { maxRedirects: 0 });
    expect([403, 404], path).toContain(response.status());
    // Moving between pages does not run the layout again, so its guard alone would not do.
    expect(readFileSync(inRoot(`app/admin/${file}`), 'utf8'), file).toMatch(/\b(adminPage|operationalScope)\(/);
  }
});
