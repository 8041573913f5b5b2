import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import { expect, type Page, test } from '@playwright/test';
import { Webhook } from 'standardwebhooks';
import { acceptInvitation, checkPage, collectErrors, invite, openPortal, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

let hookwell, receiver, app, errors;

test.beforeAll(async () => {
  hookwell = await startHookwell();
  const schema = {
    type: 'object',
    required: ['amount'],
    properties: { amount: { type: 'integer', description: 'In cents.' }, currency: { enum: ['eur', 'usd'] } },
    examples: [{ amount: 4200, currency: 'eur' }],
  };
  await hookwell.svix.eventType.create({ name: 'invoice.paid', description: 'Paid in full.', schemas: { 1: schema } });
  await hookwell.svix.eventType.create({ name: 'customer.created', description: 'Someone <b>signed up</b>.' });
});
test.afterAll(() => hookwell?.stop());

test.beforeEach(async ({ page }) => {
  errors = collectErrors(page);
  receiver = await startReceiver();
  app = (await hookwell.svix.application.create({ name: 'Acme' })).id;
});
test.afterEach(async () => {
  await receiver.stop();
  expect(errors).toEqual([]);
});

const button = (page, name: string) => page.getByRole('button', { name, exact: true });
const press = (page, name: string) => button(page, name).click();
const tab = (page: Page, name: string) => page.getByRole('navigation', { name: 'Endpoint' }).getByText(name).click();
const shows = (page: Page, text) => expect(page.getByRole('main').getByText(text).first()).toBeVisible();
const shownSecret = (page: Page) => page.locator('code.select-all').first();
const publish = (payload = {}, eventType = 'invoice.paid') => hookwell.svix.message.create(app, { eventType, payload });

async function confirm(page: Page, name: string) {
  await press(page.getByRole('dialog'), name);
  await expect(page.getByRole('dialog')).toBeHidden();
}

async function manage(page: Page, item: string) {
  await press(page, 'Manage endpoint');
  await page.getByRole('menuitem', { name: item }).click();
}

/** Gives a function that reads the endpoint from the API. */
async function openEndpoint(page: Page, fields = {}) {
  const { body } = await hookwell.api('POST', `/app/${app}/endpoint`, { url: receiver.url, ...fields });
  await page.goto(`${await openPortal(page, hookwell, app)}/endpoints/${body.id}`);
  return async () => (await hookwell.api('GET', `/app/${app}/endpoint/${body.id}`)).body;
}

test('adds an endpoint, tests it, rotates its secret and checks a signature', async ({ page }) => {
  await openPortal(page, hookwell, app);
  await page.getByRole('link', { name: 'Endpoints', exact: true }).click();
  await shows(page, 'Add the URL of your receiver');
  await checkPage(page, 'endpoints-empty');
  await page.getByRole('link', { name: 'Add endpoint' }).click();

  await page.getByLabel('Endpoint URL').fill('example.com/in');
  await page.getByLabel('Only some types').check();
  await page.getByLabel('invoice.paid').check();
  await page.getByLabel('Wildcards and other types').fill('order.*, ');
  await page.getByText('Signature, authentication and channels').click();
  await page.getByLabel('Basic auth user name').fill('ops');
  await page.getByLabel('Basic auth password').fill('p@ss:word');
  await press(page, 'Add header');
  await page.getByLabel('Name of header 1').fill('Webhook-Id');
  await page.getByLabel('Value of header 1').fill('key-4711');
  await press(page, 'Add endpoint');
  await shows(page, 'Start the URL with https://.');
  await shows(page, 'Webhook-Id is reserved');
  await expect(page.getByLabel('Endpoint URL')).toBeFocused();
  await checkPage(page, 'endpoint-new');
  await page.getByLabel('Endpoint URL').fill(` ${receiver.url}in `);
  await page.getByLabel('Name of header 1').fill('X-Api-Key');
  await press(page, 'Add endpoint');

  await press(page, 'Reveal secret');
  const first = await shownSecret(page).innerText();
  await press(page, 'Rotate secret');
  await page.getByLabel('Grace period').selectOption('3 days');
  await confirm(page, 'Rotate');
  await shows(page, 'An old secret ends in 3 d');
  await expect(shownSecret(page)).not.toHaveText(first);
  const second = await shownSecret(page).innerText();

  await page.getByLabel('Event type to test').selectOption('invoice.paid');
  await press(page, 'Send test event');
  await shows(page, 'The endpoint answered 200');
  const [{ body, headers }] = receiver.requests;
  for (const key of [first, second]) expect(new Webhook(key).verify(body, headers)).toMatchObject({ amount: 4200 });
  expect(headers).toMatchObject({ 'x-api-key': 'key-4711', authorization: `Basic ${btoa('ops:p@ss:word')}` });
  const source = await (await page.request.get(page.url())).text();
  expect(source).toContain('x-api-key');
  expect(source).not.toMatch(/key-4711|p@ss|whsec_\S{20}/);

  await tab(page, 'Signing');
  await page.getByLabel('Headers that arrived').fill(JSON.stringify(headers));
  await page.getByLabel('Body that arrived').fill(JSON.stringify(JSON.parse(body), null, 2));
  await press(page, 'Check signature');
  await shows(page, 'It does not verify');
  await page.getByLabel('Body that arrived').fill(String(body));
  await press(page, 'Check signature');
  await shows(page, /^It verifies$/);
  await checkPage(page, 'endpoint-signing');

  const install = await page.getByRole('group', { name: 'install command' }).innerText();
  const tarball = await page.request.get(install.replace('npm install ', ''));
  expect((await tarball.body()).toString('hex', 0, 2)).toBe('1f8b');
  await page.getByRole('link', { name: 'Python' }).click();
  await expect(page.getByRole('group', { name: 'Python code' })).toContainText('compare_digest');

  await press(page, 'Revoke old secrets');
  await confirm(page, 'Revoke');
  await publish({}, 'order.shipped');
  const last = (await receiver.waitFor(2))[1];
  expect(() => new Webhook(first).verify(last.body, last.headers)).toThrow('No matching signature');

  await page.getByRole('link', { name: 'Event catalog' }).click();
  await shows(page, 'Someone <b>signed up</b>.');
  await page.getByRole('link', { name: 'invoice.paid' }).click();
  await shows(page, /^In cents.$/);
  await expect(page.getByRole('group', { name: 'example' })).toContainText('4200');
  await checkPage(page, 'catalog');
});

test('rotates in a scheme with one signature without losing a delivery', async ({ page }) => {
  let accepted = ['hunter2'];
  const verdicts = [];
  receiver.respondWith(async ({ body, headers }) => {
    const checks = accepted.map((secret) => verifyGitHub(secret, String(body), headers['x-hub-signature-256']));
    const verified = (await Promise.all(checks)).includes(true);
    if (headers['webhook-event-type'] === 'invoice.paid') verdicts.push(verified);
    return verified ? 200 : 401;
  });
  async function deliverOne() {
    const count = verdicts.length;
    await publish({ note: 'Grüße 🦊' });
    await expect.poll(() => verdicts.length).toBeGreaterThan(count);
  }

  await openEndpoint(page);
  await tab(page, 'Signing');
  await page.getByLabel('Signature scheme').selectOption('GitHub');
  await shows(page, 'The receiver must verify X-Hub-Signature-256');
  await page.getByLabel('Import a secret').fill('hunter2');
  await press(page, 'Save scheme');
  await shows(page, 'short enough to guess');
  await deliverOne();

  await press(page, 'Rotate secret');
  await confirm(page, 'Rotate');
  const fresh = await shownSecret(page).innerText();
  await deliverOne();
  await press(page, 'Test the new secret');
  await shows(page, 'Is the secret current?');
  await checkPage(page, 'endpoint-rotation');

  accepted.push(fresh);
  await press(page, 'Test the new secret');
  await shows(page, 'The endpoint answered 200');
  await deliverOne();
  await press(page, 'Switch now');
  await confirm(page, 'Switch');
  accepted = [fresh];
  await deliverOne();
  expect(verdicts).toEqual([true, true, true, true]);

  await page.getByLabel('Signature scheme').selectOption('Custom');
  await page.getByLabel('Signature header').fill('X-Acme-Signature');
  await page.getByLabel('Signed bytes').fill('{timestamp}');
  await press(page, 'Save scheme');
  await shows(page, 'Include {body}.');
  await page.getByLabel('Signed bytes').fill('{timestamp}\\n{body}');
  await press(page, 'Save scheme');
  await expect(page.getByRole('group', { name: 'Express code' })).toContainText('"{timestamp}\\n{body}"');
});

test('edits filters and delivery, frees a held line, pauses and deletes', async ({ page }) => {
  const saved = await openEndpoint(page, { headers: { 'x-key': 'key-4711' } });
  await tab(page, 'Filters');
  await page.getByLabel('Filter', { exact: true }).fill('{"amount": {"$where": 1}}');
  await press(page, 'Try it');
  await shows(page, '$where is not supported');
  await page.getByLabel('Filter', { exact: true }).fill('{"amount": {"$gte": 5000}}');
  await press(page, 'Try it');
  await shows(page, 'No match');
  await page.getByLabel('Payload to try').fill('{"amount": 5000}');
  await press(page, 'Try it');
  await shows(page, 'it would be sent');
  await checkPage(page, 'endpoint-filters');
  expect((await saved()).payloadFilter).toBeNull();
  await press(page, 'Save filter');
  await expect.poll(saved).toMatchObject({ payloadFilter: { amount: { $gte: 5000 } } });

  await manage(page, 'Edit');
  await page.getByLabel('Endpoint URL').fill(receiver.url.replace('127.0.0.1', 'localhost'));
  await press(page, 'Save destination');
  await shows(page, 'enter these headers again');
  await page.getByLabel('Endpoint URL').fill(receiver.url);
  await page.getByLabel('Body format').selectOption('form');
  await press(page, 'Save destination');
  await page.getByLabel('Retry schedule').fill('1H, 2h');
  await page.getByLabel('Timeout').fill('soon');
  await page.getByLabel('Throttle').fill(' 50 ');
  await page.getByLabel('Deliver in order').check();
  await press(page, 'Save delivery');
  await shows(page, 'Enter a whole number');
  await checkPage(page, 'endpoint-settings');
  await page.getByLabel('Timeout').fill('30');
  await press(page, 'Save delivery');
  await expect
    .poll(saved)
    .toMatchObject({ retrySchedule: '1h,2h', timeoutSeconds: 30, throttleRate: 50, ordered: true });

  const amountOf = ({ body }) => JSON.parse(new URLSearchParams(String(body)).get('payload')).amount;
  receiver.respondWith((request) => (amountOf(request) === 5001 ? 500 : 200));
  for (const amount of [1, 5001, 5002]) await publish({ amount });
  await tab(page, 'Overview');
  await press(page, 'Skip it');
  await confirm(page, 'Skip delivery');
  expect((await receiver.waitFor(2)).map(amountOf)).toEqual([5001, 5002]);

  await manage(page, 'Pause');
  await shows(page, 'Deliveries are paused');
  await publish({ amount: 5003 });
  await page.reload();
  await expect(page.getByRole('link', { name: 'Waiting 1' })).toBeVisible();
  await press(page, 'Resume endpoint');
  expect((await receiver.waitFor(3))[2].headers['x-key']).toBe('key-4711');

  await manage(page, 'Delete');
  await confirm(page, 'Delete endpoint');
  await shows(page, 'No endpoints yet');
});

test('on a phone: sees what broke, proves the fix, enables and recovers', async ({ page }) => {
  receiver.respondWith({ status: 503, body: '<b>upstream</b> is down' });
  await hookwell.sql(`update hookwell.install set sending_addresses = '{203.0.113.7}'`);
  await openEndpoint(page, { description: 'Billing', retrySchedule: '1h' });
  const events = [await publish(), await publish()];
  await shows(page, 'Failing since');
  await shows(page, 'down or overloaded (HTTP 503)');
  await shows(page, '<b>upstream</b> is down');
  await checkPage(page, 'endpoint-failing');
  await page.getByRole('main').getByRole('link', { name: 'Endpoints' }).click();
  await expect(page.getByRole('row', { name: /Unavailable.*Failing/ })).toBeVisible();
  await shows(page, '203.0.113.7');
  await checkPage(page, 'endpoints');

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole('link', { name: receiver.url }).click();
  await expect(page.getByRole('link', { name: 'Waiting 2' })).toBeInViewport();
  await expect(button(page, 'Recover')).toBeInViewport();
  await manage(page, 'Disable');
  await confirm(page, 'Disable endpoint');
  events.push(await publish());
  await expect(page.getByRole('link', { name: 'Skipped 3' })).toBeVisible();

  receiver.respondWith(200);
  await press(page, 'Send test event');
  await shows(page, 'The endpoint answered 200');
  const before = receiver.requests.length;
  await press(page, 'Enable endpoint');
  await press(page.getByRole('dialog'), 'Recover 3 deliveries');
  const recovered = (await receiver.waitFor(before + 3)).slice(before);
  expect(recovered.map(({ headers }) => headers['webhook-id']).sort()).toEqual(events.map(({ id }) => id));
  await confirm(page, 'Done');
  await expect(page.getByRole('link', { name: 'Skipped 0' })).toBeVisible();
});

test('the server refuses a viewer’s and a read-only link’s writes', async ({ page, browser }) => {
  const { id } = await hookwell.svix.endpoint.create(app, { url: receiver.url });
  const address = `${hookwell.url}/portal/${app}/endpoints/${id}`;
  const row = () => hookwell.sql('select * from hookwell.endpoint where subscriber_id = $1', [app]);
  const before = await row();

  await signIn(page, hookwell);
  const invitation = await invite(page, hookwell, { email: 'viewer@example.com', role: 'Viewer', subscriber: app });
  const sessions = [];
  for (const enter of [
    (guest) => acceptInvitation(guest, invitation),
    (guest) => openPortal(guest, hookwell, app, { readOnly: true }),
  ]) {
    const guest = await browser.newPage();
    await enter(guest);
    await guest.goto(address);
    await shows(guest, 'Signing secret');
    await expect(guest.getByRole('button', { name: /Reveal|Rotate|Manage|Send test|Recover/ })).toHaveCount(0);
    expect((await guest.request.get(`${address}/settings`)).status()).toBe(404);
    sessions.push(await guest.context().cookies());
    await guest.close();
  }

  const answers = [];
  async function refused(deed: string, act: () => Promise<unknown>) {
    await act();
    await expect.poll(() => answers.length).toBe(1);
    expect(answers.pop()).toContain(`It cannot ${deed}`);
  }

  // The page was drawn for an admin, so it has every control; its requests then go out as each guest's.
  await page.goto(`${address}/signing`);
  await page.route(page.url(), async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response });
    answers.push(await response.text());
  });
  for (const cookies of sessions) {
    await page.context().clearCookies();
    await page.context().addCookies(cookies);
    await refused('see signing secrets', () => press(page, 'Reveal secret'));
    await refused('add, change or delete endpoints', () => press(page, 'Save scheme'));
    await refused('add, change or delete endpoints', () => manage(page, 'Pause'));
    await press(page, 'Rotate secret');
    await refused('change signing secrets', () => press(page, 'Rotate'));
    await confirm(page, 'Cancel');
    await manage(page, 'Delete');
    await refused('add, change or delete endpoints', () => press(page, 'Delete endpoint'));
    await confirm(page, 'Cancel');
  }
  expect(await row()).toEqual(before);
});

test('an admin manages operational webhooks on the same pages', async ({ page }) => {
  await signIn(page, hookwell, { to: '/admin/operational-webhooks' });
  await page.getByRole('link', { name: 'Add endpoint' }).click();
  await page.getByLabel('Endpoint URL').fill(receiver.url);
  await press(page, 'Add endpoint');
  await page.getByLabel('Event type to test').selectOption('endpoint.disabled');
  await press(page, 'Send test event');
  await shows(page, 'The endpoint answered 200');
  expect(JSON.parse(receiver.requests[0].body)).toMatchObject({
    type: 'endpoint.disabled',
    data: { appUid: 'example' },
  });
  await expect(page).toHaveURL(/\/admin\/operational-webhooks\/ep_/);
  expect((await hookwell.svix.operationalWebhook.endpoint.list()).data).toMatchObject([{ url: receiver.url }]);
  await checkPage(page, 'operational-webhook');
});
