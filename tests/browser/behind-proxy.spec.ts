import { expect, test } from '@playwright/test';
import { signIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { form, visitor } from '../support/visitor';

let hookwell;
test.afterEach(() => hookwell?.stop());

test('behind a proxy that ends TLS and rewrites Host, cookies are secure and only APP_URL may act', async () => {
  const origin = 'https://hooks.example.com';
  hookwell = await startHookwell({ env: { APP_URL: origin } });
  const headers = { origin, 'x-forwarded-proto': 'https' };
  const admin = await visitor(hookwell, headers).asAdmin();
  expect(admin.cookies.get('__Host-hookwell.session')).toMatch(/; Secure/);
  expect((await admin.request('/admin')).status).toBe(200);
  expect((await visitor(hookwell, headers).request('/admin')).location).toMatch(/^\/sign-in/);

  const add = () => admin.must('admin/subscribers/addSubscriber', form({ name: 'Northwind' }));
  await add();
  headers.origin = 'https://elsewhere.example.com';
  await expect(add()).rejects.toThrow();
  expect((await hookwell.api('GET', '/app')).body.data).toHaveLength(1);
});

test('without APP_URL, the pages work under both names of this machine', async ({ page }) => {
  hookwell = await startHookwell();
  for (const host of ['localhost', '127.0.0.1']) {
    const url = `http://${host}:${hookwell.env.PORT}`;
    await signIn(page, { ...hookwell, url }, { to: '/admin/subscribers' });
    await expect(page).toHaveURL(`${url}/admin/subscribers`);
    const admin = await visitor({ ...hookwell, url }).asAdmin();
    await admin.must('admin/subscribers/addSubscriber', form({ name: host }));
  }
});
