import { expect, test } from '@playwright/test';
import { idFloor } from '@/lib/ids';
import { checkPage, openPortal } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

test('the page of a paused endpoint says when it will be disabled, and then why it was', async ({ page }) => {
  const [hookwell, receiver] = await Promise.all([startHookwell({ env: { WORKER: 'off' } }), startReceiver()]);
  try {
    const { id } = await hookwell.svix.application.create({ name: 'Shop' });
    const endpoint = await hookwell.svix.endpoint.create(id, { url: receiver.url });
    await hookwell.sql('update hookwell.endpoint set paused = true');
    await hookwell.svix.message.create(id, { eventType: 'paid', payload: {} });
    const old = idFloor('msg', Date.now() - 24 * 86_400_000).padEnd(31, '0');
    await hookwell.sql(`update hookwell.event set id = '${old}';
      update hookwell.queue set event_id = '${old}', queued_at = now() - interval '24 days'`);
    await hookwell.cron();

    await page.goto(`${await openPortal(page, hookwell, id)}/endpoints/${endpoint.id}`);
    const [{ deadline }] = await hookwell.sql('select backlog_deadline as deadline from hookwell.endpoint');
    const date = page.getByText('Will be disabled on').locator('time');
    await expect(date).toHaveAttribute('datetime', deadline.toISOString());
    await checkPage(page, 'endpoint-behind');

    await hookwell.sql('update hookwell.endpoint set backlog_deadline = now()');
    await hookwell.cron();
    await page.reload();
    await expect(page.getByText('because its deliveries waited too long')).toBeVisible();
    await expect(date).toBeHidden();
    await checkPage(page, 'endpoint-disabled-for-backlog');
  } finally {
    await Promise.all([hookwell.stop(), receiver.stop()]);
  }
});
