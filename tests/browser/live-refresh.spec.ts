import { expect, test } from '@playwright/test';
import { checkPage, signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';

let hookwell;
test.afterEach(() => hookwell?.stop());

test('a live page outlasts a restart, a database error and a 502, and follows an upgrade and a sign-out', async ({
  page,
}) => {
  hookwell = await startHookwell();
  await signIn(page, hookwell, { to: '/admin/failures' });
  const stale = page.getByText('This page is not updating');
  const isRefresh = (request) => request.resourceType() === 'fetch';
  const answerRefreshes = (answer) =>
    page.route('**/*', (route) => (isRefresh(route.request()) ? route.fulfill(answer) : route.fallback()));
  await expect(page.getByRole('heading', { name: 'Failures' })).toBeVisible();
  await page.waitForLoadState();
  let loads = 0;
  page.on('load', () => loads++);

  await hookwell.kill('SIGTERM');
  await expect(stale).toBeVisible();
  await checkPage(page, 'not-updating');
  await hookwell.restart();
  await expect(stale).toBeHidden();

  await hookwell.sql('alter table hookwell.session rename to away');
  await expect(stale).toBeVisible();
  await hookwell.sql('alter table hookwell.away rename to session');
  await expect(stale).toBeHidden();

  await answerRefreshes({ status: 502, contentType: 'text/html', body: 'Bad gateway' });
  await expect(stale).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Failures' })).toBeVisible();
  expect(loads).toBe(0);

  // What Next answers to the action of another build.
  await answerRefreshes({ status: 404, headers: { 'x-nextjs-action-not-found': '1' } });
  await expect.poll(() => loads).toBeGreaterThan(0);
  await page.unrouteAll({ behavior: 'ignoreErrors' });

  await hookwell.sql('delete from hookwell.session');
  await expect(page).toHaveURL(/\/sign-in/);
});
