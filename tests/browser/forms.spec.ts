import { expect, type Locator, type Page, test } from '@playwright/test';
import { checkPage, collectErrors, openPortal, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

let hookwell, receiver, app, errors;

test.beforeAll(async () => void (hookwell = await startHookwell()));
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
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const tab = (page: Page, name: string) => page.getByRole('navigation', { name: 'Endpoint' }).getByText(name);
const read = async (path: string) => (await hookwell.api('GET', path)).body;

/** Presses a button that saves, and waits until its form is drawn afresh. */
async function save(page: Page, name: string) {
  const input = await page
    .locator('form', { has: button(page, name) })
    .locator('input')
    .first()
    .elementHandle();
  await press(page, name);
  await expect.poll(() => input.evaluate((element) => element.isConnected)).toBe(false);
}

async function nextHeaders() {
  const count = receiver.requests.length;
  await hookwell.svix.message.create(app, { eventType: 'invoice.paid', payload: {} });
  return (await receiver.waitFor(count + 1)).at(-1).headers;
}

async function openEndpoint(page: Page, fields = {}) {
  const { body } = await hookwell.api('POST', `/app/${app}/endpoint`, { url: receiver.url, ...fields });
  await page.goto(`${await openPortal(page, hookwell, app)}/endpoints/${body.id}`);
  await tab(page, 'Settings').click();
  await expect(button(page, 'Save destination')).toBeEnabled();
  return `/app/${app}/endpoint/${body.id}`;
}

test('two tabs edit one endpoint, whose secrets are never a field’s text', async ({ page, context }) => {
  const path = await openEndpoint(page, {
    headers: { 'x-key': 'old-key' },
    basicAuth: { username: 'ops', password: 'oldpass' },
  });
  const other = await context.newPage();
  await other.goto(page.url());
  const texts = await page.locator('input:visible').evaluateAll((inputs) => inputs.map(({ value }) => value));
  expect(texts.join()).not.toMatch(/\*|old/);

  await press(other, 'Add header');
  await field(other, 'Name of header 2').fill('X-New');
  await field(other, 'Value of header 2').fill('added');
  await press(other, 'Replace password');
  await other.keyboard.type(' newpass');
  await expect(other.getByText('It starts or ends with a space')).toBeVisible();
  await save(other, 'Save destination');
  await expect(button(other, 'Replace header 2')).toBeVisible();

  await field(page, 'Description').fill('First');
  await press(page, 'Replace header 1');
  await page.keyboard.type('new-key');
  // A replacement that is left empty keeps the password.
  await press(page, 'Replace password');
  // Saving another card brings the newer header to the page, and must neither lose the typing nor that header.
  await field(page, 'Throttle').fill('1,000');
  await save(page, 'Save delivery');
  await save(page, 'Save destination');
  expect(await nextHeaders()).toMatchObject({
    'x-key': 'new-key',
    'x-new': 'added',
    authorization: `Basic ${btoa('ops: newpass')}`,
  });

  await field(other, 'Description').fill('Second');
  await field(other, 'Basic auth user name').fill('');
  await press(other, 'Remove password');
  await press(other, 'Save destination');
  await expect(other.getByText('Description: Someone else changed it to “First”')).toBeVisible();
  await checkPage(other, 'form-conflict');
  await save(other, 'Keep theirs');
  await expect(field(other, 'Description')).toHaveValue('First');
  expect(await nextHeaders()).not.toHaveProperty('authorization');

  await hookwell.api('PATCH', path, { description: 'Third' });
  await field(other, 'Description').fill('Fourth');
  await press(other, 'Save destination');
  await save(other, 'Use mine');
  expect(await read(path)).toMatchObject({ description: 'Fourth', throttleRate: 1000 });
});

test('unsaved edits hold a change of tab, Back and a reload', async ({ page }) => {
  await openEndpoint(page);
  await field(page, 'Description').fill('Typed');
  await tab(page, 'Filters').click();
  await press(page, 'Keep editing');
  await page.evaluate(() => history.back());
  await press(page, 'Keep editing');
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await expect(field(page, 'Description')).toHaveValue('Typed');

  await tab(page, 'Filters').click();
  await press(page, 'Discard changes');
  // Trying a filter does not save it.
  await field(page, 'Filter').fill('{"n": 1}');
  await field(page, 'Payload to try').fill('{"n": 1}');
  await press(page, 'Try it');
  await expect(page.getByText('it would be sent')).toBeVisible();
  await page.evaluate(() => history.back());
  await press(page, 'Discard changes');
  await expect(field(page, 'Description')).toHaveValue('');

  // The question ends by itself once a save that was under way is through.
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route(page.url(), (route) => released.then(() => route.continue()), { times: 1 });
  await field(page, 'Description').fill('Slow');
  await press(page, 'Save destination');
  await tab(page, 'Filters').click();
  await expect(button(page, 'Keep editing')).toBeVisible();
  release();
  await expect(button(page, 'Save filter')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Slow' })).toBeVisible();
});

test('an archived type is restored, a folded error shows, and the catalog tells versions apart', async ({ page }) => {
  const first = '{"properties":{"total":{"maximum":9223372036854775807},"id":{}},"examples":[{"total":1}]}';
  const type = `{"name":"order.made","archived":true,"validatePayloads":true,"schemas":{"1":${first}}}`;
  await hookwell.api('POST', '/event-type', type);
  await signIn(page, hookwell, { to: '/admin/event-types/new' });
  await field(page, 'Name').fill('order.made');
  await press(page, 'Create event type');
  await expect(button(page, 'Restore it')).toBeVisible();
  await checkPage(page, 'event-type-archived');
  await press(page, 'Restore it');
  await expect(field(page, 'JSON Schema, version 1')).toHaveValue(/9223372036854775807/);
  await expect(field(page, 'Validate payloads')).toBeChecked();

  const second = field(page, 'JSON Schema, version 2');
  await page.getByText('Add a version').click();
  await second.fill('{');
  await page.getByText('Add a version').click();
  await press(page, 'Save');
  await expect(second).toBeFocused();
  await expect(second).toHaveAccessibleDescription(/This is not JSON/);
  await second.fill('{"properties": {"sum": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}');
  await field(page, 'Example').fill('{"sum": 2}');
  await hookwell.api('PATCH', '/event-type/order.made', { description: 'Meanwhile' });
  await press(page, 'Save');
  await expect(page.getByRole('row', { name: /order.made/ })).toContainText('Meanwhile');

  await page.goto(`${hookwell.url}/portal/${app}/catalog?type=order.made`);
  const example = page.getByRole('group', { name: 'example' });
  await expect(page.getByRole('term')).toHaveText(['suminteger | null']);
  await expect(example).toContainText('"sum": 2');
  await page.getByRole('link', { name: 'Version 1' }).click();
  await expect(page.getByRole('term').locator('code')).toHaveText(['total', 'id']);
  await expect(example).toContainText('"total": 1');
  await expect(page.getByRole('group', { name: 'schema' })).toContainText('9223372036854775807');
});

test('an endpoint is added, tested, edited, paused and deleted by keyboard alone', async ({ page }) => {
  const { keyboard } = page;
  /** Presses `key` until `target` has the focus, which must show. */
  async function reach(target: Locator, key = 'Tab') {
    await expect(target).toBeEnabled();
    const element = await target.elementHandle();
    for (let presses = 0; !(await element.evaluate((each) => each.matches(':focus-visible'))); presses++) {
      expect(presses, `${target} is out of the keyboard’s reach`).toBeLessThan(80);
      await keyboard.press(key);
    }
  }
  const enter = (target: Locator, key?: string) => reach(target, key).then(() => keyboard.press('Enter'));
  const type = (name: string, text: string) => reach(field(page, name)).then(() => keyboard.insertText(text));
  const shows = (text: string) => expect(page.getByRole('main').getByText(text).first()).toBeVisible();
  async function manage(item: string) {
    await enter(button(page, 'Manage endpoint'), 'Shift+Tab');
    await expect(page.getByRole('menuitem', { name: 'Edit' })).toBeFocused();
    await keyboard.type(item);
    await expect(page.getByRole('menuitem', { name: item })).toBeFocused();
    await keyboard.press('Enter');
  }

  await openPortal(page, hookwell, app);
  await enter(page.getByRole('link', { name: 'Endpoints', exact: true }));
  await shows('Add the URL of your receiver');
  await enter(page.getByRole('link', { name: 'Add endpoint' }));
  await type('Endpoint URL', receiver.url);
  await enter(page.getByText('Signature, authentication and channels'));
  await enter(button(page, 'Add header'));
  await keyboard.type('x-key');
  await type('Value of header 1', 'first');
  await keyboard.press('Enter');

  await enter(button(page, 'Send test event'));
  await shows('The endpoint answered 200');
  expect(receiver.requests[0].headers['x-key']).toBe('first');
  await enter(tab(page, 'Signing'), 'Shift+Tab');
  await shows('Signature checker');
  await enter(button(page, 'Rotate secret'));
  await expect(page.getByRole('dialog')).toBeVisible();
  await keyboard.press('Escape');
  await expect(button(page, 'Rotate secret')).toBeFocused();

  await enter(tab(page, 'Settings'), 'Shift+Tab');
  await enter(button(page, 'Replace header 1'));
  await keyboard.type('second');
  await enter(tab(page, 'Filters'), 'Shift+Tab');
  await expect(button(page, 'Keep editing')).toBeFocused();
  await keyboard.press('Enter');
  await expect(tab(page, 'Filters')).toBeFocused();
  await reach(field(page, 'Description'));
  await keyboard.press('Enter');
  await expect(button(page, 'Replace header 1')).toBeVisible();
  await expect(field(page, 'Description')).toBeFocused();
  expect((await nextHeaders())['x-key']).toBe('second');
  await enter(button(page, 'Remove header 1'));
  await expect(button(page, 'Add header')).toBeFocused();

  await manage('Pause');
  await shows('Paused');
  await manage('Delete');
  await enter(button(page.getByRole('dialog'), 'Delete endpoint'));
  await shows('No endpoints yet');
});
