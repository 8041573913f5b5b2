import { expect, test } from '@playwright/test';
import { checkPage, openPortal } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';

test('a long catalog is paged, and a large payload and a long list of event types are shown in short', async ({
  page,
}) => {
  const [hookwell, receiver] = await Promise.all([startHookwell(), startReceiver()]);
  try {
    await hookwell.sql(`
      insert into hookwell.event_type (name, description, example)
      select 'order.step' || n, 'Step ' || n, case when n = 120 then '{"step": 120}' end from generate_series(101, 360) n`);
    const eventTypes = Array.from({ length: 25 }, (_, n) => `order.step${101 + n}`);
    const log = await newLog(hookwell, receiver.url, { eventTypes });
    const event = await log.publish({}, JSON.stringify({ text: 'large '.repeat(20_000) }));
    const portal = await openPortal(page, hookwell, log.app);

    await page.goto(`${portal}/catalog`);
    const types = page.getByRole('navigation', { name: 'Event types' }).getByRole('link');
    await expect(types).toHaveCount(250);
    await page.getByRole('link', { name: /^(Next|Older)/ }).click();
    await expect(types).toHaveCount(10);
    await types.last().click();
    await expect(page.getByText('Step 360', { exact: true })).toBeVisible();
    await expect(types).toHaveCount(10);
    await checkPage(page, 'catalog-paged');

    await page.goto(`${portal}/events/${event}`);
    await expect(page.getByText('and 5 more.')).toBeVisible();
    await expect(page.getByRole('group', { name: 'raw payload' })).toContainText('{"text":"large large');
    await checkPage(page, 'event-large');

    await page.goto(`${portal}/endpoints/${log.endpoint}/filters`);
    await expect(page.locator('textarea', { hasText: '"step": 120' })).toHaveCount(1);
    await page.goto(`${portal}/endpoints`);
    await expect(page.getByText('25 event types')).toBeVisible();
    await checkPage(page, 'endpoints-summary');
  } finally {
    await Promise.all([hookwell.stop(), receiver.stop()]);
  }
});
