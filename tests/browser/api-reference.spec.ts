import { expect, test } from '@playwright/test';
import { checkPage, collectErrors } from '../support/browser';
import { startHookwell } from '../support/hookwell';

let hookwell;
test.beforeAll(async () => void (hookwell = await startHookwell()));
test.afterAll(() => hookwell.stop());

test('the reference shows every documented call, without signing in and without other hosts', async ({ page }) => {
  const errors = collectErrors(page);
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(`${hookwell.url}/docs/api`);
  await checkPage(page, 'api-overview');

  const { tags, paths } = (await hookwell.api('GET', '/openapi.json')).body;
  const shown = [];
  for (const { name } of tags) {
    await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    shown.push(...(await page.locator('main section').evaluateAll((sections) => sections.map(({ id }) => id))));
    if (name === 'Events') await checkPage(page, 'api-events');
  }
  const documented = Object.values(paths).flatMap((calls) => Object.values(calls).map((call) => call.operationId));
  expect(shown.sort()).toEqual(documented.sort());
  expect([...origins]).toEqual([hookwell.url]);
  expect(errors).toEqual([]);
});
