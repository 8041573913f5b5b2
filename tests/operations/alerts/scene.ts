import { expect } from 'vitest';
import { startHookwell } from '../../support/hookwell';
import { startReceiver } from '../../support/receiver';
import { startSmtp } from '../../support/smtp';

const TIMES = {
  alert_item: ['first_at', 'last_at', 'told_at'],
  subscriber: ['alerted_at'],
  endpoint: ['failing_since', 'warned_at'],
  mail: ['created_at'],
  install: ['digest_sent_at', 'outage_alerted_at', 'outage_seen_at'],
};

/** Only the cron route works here, so that after `run()` a mail that has not come is not coming. */
export async function startScene(env = {}) {
  const smtp = await startSmtp({ socketTimeout: 120_000 });
  const hookwell = await startHookwell({
    env: {
      WORKER: 'off',
      RETRY_SCHEDULE: 'none',
      ALERT_DELAY: '0s',
      SMTP_URL: smtp.url,
      MAIL_FROM: 'hooks@example.com',
      APP_URL: 'https://hooks.example.com',
      ...env,
    },
  });
  const receivers = [];
  let seen = 0;

  async function call(method, route, body?) {
    const answer = await hookwell.api(method, route, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  }

  /** Gives the mails that are new. */
  async function run() {
    expect((await hookwell.cron()).body.failedJobs, hookwell.output()).toEqual([]);
    return smtp.mails.slice(seen, (seen = smtp.mails.length));
  }

  async function receiver(respond) {
    receivers.push(await startReceiver(respond));
    return receivers.at(-1);
  }

  return {
    hookwell,
    call,
    run,
    receiver,
    /** A subscriber with one endpoint. */
    async subscriber(uid, respond, { alertEmails = [`${uid}@example.com`], name = uid, path = '', ...fields } = {}) {
      const { id } = await call('POST', '/app', { name, uid, alertEmails });
      const target = await receiver(respond);
      const endpoint = await call('POST', `/app/${id}/endpoint`, { url: target.url + path, ...fields });
      const publish = (fields = {}) => call('POST', `/app/${id}/msg`, { eventType: 'a.b', payload: {}, ...fields });
      return { id, endpoint: endpoint.id, receiver: target, host: new URL(target.url).host, publish };
    },
    /** Moves every time that the alerts look at into the past, and then runs. */
    async after(interval) {
      const updates = Object.entries(TIMES).map(([table, columns]) => {
        const changes = columns.map((column) => `${column} = ${column} - interval '${interval}'`);
        return `update hookwell.${table} set ${changes}`;
      });
      await hookwell.sql(updates.join(';'));
      return run();
    },
    /** Deletes the subscribers and forgets what was mailed, so that one server serves many tests. */
    async clear() {
      for (const { id } of (await call('GET', '/app?limit=250')).data) await call('DELETE', `/app/${id}`);
      await hookwell.sql(`truncate hookwell.mail;
        update hookwell.install set digest_sent_at = null, outage_alerted_at = null, outage_seen_at = null`);
      await run();
    },
    stop: () => Promise.all([hookwell, smtp, ...receivers].map((each) => each.stop())),
  };
}
