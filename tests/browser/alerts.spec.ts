import { expect, test } from '@playwright/test';
import { acceptInvitation, checkPage, collectErrors, invite, PASSWORD, signIn, submitSignIn } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { startReceiver } from '../support/receiver';
import { startSmtp } from '../support/smtp';
import { until } from '../support/until';

const TOTAL = 2000;
const OWNER = 'owner@example.com';

for (const [mode, WORKER] of [
  ['two workers', 'on'],
  ['only the cron route', 'off'],
]) {
  test(`with ${mode}, 2,000 exhausted deliveries bring one mail, whose link recovers them`, async ({ page }) => {
    const errors = collectErrors(page);
    const [smtp, receiver, port] = await Promise.all([startSmtp(), startReceiver(500), freePort()]);
    const mail = { SMTP_URL: smtp.url, MAIL_FROM: 'hooks@example.com', APP_URL: `http://127.0.0.1:${port}` };
    const env = { ...mail, WORKER, PORT: String(port), RETRY_SCHEDULE: 'none', ALERT_DELAY: '30m' };
    const hookwell = await startHookwell({ env });
    try {
      const servers = [hookwell, await hookwell.another()];
      const eventually = (what, check) =>
        until(what, async () => {
          if (WORKER === 'off') await Promise.all(servers.map((server) => server.cron()));
          return check();
        });
      const number = async (text) => Number(Object.values((await hookwell.sql(text))[0])[0]);

      const { id } = await hookwell.svix.application.create({ name: 'Shop' });
      await hookwell.svix.endpoint.create(id, { url: receiver.url });
      await signIn(page, hookwell, { to: `/portal/${id}/alerts` });
      await expect(page.getByRole('heading', { name: 'No alerts' })).toBeVisible();
      if (WORKER === 'on') await checkPage(page, 'alerts-empty');
      const invitation = await invite(page, hookwell, { email: OWNER, role: 'Owner', subscriber: id });
      await page.context().clearCookies();
      await acceptInvitation(page, invitation);
      await page.context().clearCookies();

      const events = Array(TOTAL / 2).fill({ app: id, eventType: 'a.b', payload: {} });
      for (const server of servers)
        expect((await server.api('POST', '/batch/msg', { messages: events })).status).toBe(202);
      const counted = 'select sum(count) from hookwell.alert_item where not digest';
      await eventually('all to be counted', async () => (await number(counted)) === TOTAL);
      await hookwell.sql(`update hookwell.alert_item set first_at = first_at - interval '30 minutes'`);

      const alerts = () => smtp.mails.filter(({ subject }) => !subject.includes('invited'));
      const alert = await eventually('the alert', () => alerts()[0]);
      expect(alert.recipients).toEqual([OWNER]);
      expect(alert.subject).toBe(`Webhooks for Shop: 2,000 deliveries to 127.0.0.1:${receiver.port} failed`);

      receiver.respondWith(200);
      await page.goto('about:blank');
      await page.setContent(alert.html);
      if (WORKER === 'on') await checkPage(page, 'alert-mail');
      await page.getByRole('link', { name: 'Review and recover' }).click();
      await submitSignIn(page, OWNER, PASSWORD);
      await page.getByRole('button', { name: 'Recover 2,000 deliveries' }).click();
      const delivered = `select count(*) from hookwell.delivery where status = 'delivered'`;
      await eventually('all to be delivered', async () => (await number(delivered)) === TOTAL);
      expect(new Set(receiver.requests.slice(TOTAL).map(({ headers }) => headers['webhook-id'])).size).toBe(TOTAL);
      expect(alerts()).toHaveLength(1);
      expect(await number(`select count(*) from hookwell.mail where kind <> 'invitation'`)).toBe(1);

      await page.goto(`${hookwell.url}/portal/${id}/alerts`);
      await expect(page.getByRole('table', { name: 'Alerts' })).toContainText('2,000 deliveries ran out of retries.');
      if (WORKER === 'on') await checkPage(page, 'alerts');
      expect(errors).toEqual([]);
    } finally {
      await Promise.all([hookwell.stop(), smtp.stop(), receiver.stop()]);
    }
  });
}
