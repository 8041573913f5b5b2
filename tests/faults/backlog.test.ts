// A subscriber that keeps deliveries pending, and so their payloads stored, past RETENTION.

import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { idFloor } from '@/lib/ids';
import { startScene } from '../operations/alerts/scene';

const DAY = 86_400_000;

const { hookwell, call, run, subscriber, receiver, clear, stop } = await startScene();
afterAll(stop);
afterEach(clear);

const subjects = (mails) => mails.map(({ subject }) => subject);

/** A subscriber with one waiting event, and the means to let time pass for it. */
async function tenant(uid, respond = 200, fields = {}) {
  const own = await subscriber(uid, respond, fields);
  const path = `/app/${own.id}/endpoint/${own.endpoint}`;
  const { token } = await call('POST', `/auth/app-portal-access/${own.id}`, {});
  const count = async (table) =>
    (await hookwell.sql(`select from hookwell.${table} where subscriber_id = $1`, [own.id])).length;
  let daysPassed = 0;
  return {
    ...own,
    path,
    count,
    /** Changes the endpoint as the subscriber. */
    async patch(changes) {
      expect((await hookwell.api('PATCH', path, changes, { authorization: `Bearer ${token}` })).status).toBe(200);
    },
    row: async () => (await hookwell.sql('select * from hookwell.endpoint where id = $1', [own.endpoint]))[0],
    /** Moves all that it has into the past, runs the jobs and gives the new mails. Ids hold the time too. */
    async after(days) {
      const time = idFloor('msg', Date.now() - (daysPassed += days) * DAY);
      const back = (column) => `${column} = ${column} - interval '${days} days'`;
      const aged = (column) => `${column} = '${time}' || substr(${column}, ${time.length + 1})`;
      const changes = {
        event: [aged('id'), back('deliver_at')],
        queue: [aged('event_id'), back('queued_at')],
        delivery: [aged('event_id'), back('updated_at')],
        attempt: [aged('event_id')],
        gate: [aged('holder_id')],
        endpoint: [back('backlog_deadline')],
      };
      const updates = Object.entries(changes).map(
        ([table, columns]) => `update hookwell.${table} set ${columns} where subscriber_id = '${own.id}'`,
      );
      await hookwell.sql([...updates, `update hookwell.install set swept_to = ''`].join(';'));
      return run();
    },
  };
}

async function pausedTenant(uid, fields?) {
  const paused = await tenant(uid, 200, fields);
  await paused.patch({ paused: true });
  await paused.publish();
  return paused;
}

test('a paused endpoint is warned about, then disabled, and its payloads are deleted', async () => {
  const operational = await receiver(200);
  await call('POST', '/operational-webhook/endpoint', { url: operational.url, filterTypes: ['endpoint.disabled'] });
  const shop = await pausedTenant('shop', { path: '/secret-path' });
  expect(await shop.after(22)).toEqual([]);

  const [warning, ...others] = await shop.after(2);
  const { backlog_deadline: deadline } = await shop.row();
  expect((deadline - Date.now()) / DAY).toBeCloseTo(7, 1);
  expect(others).toEqual([]);
  expect(warning.recipients).toEqual(['shop@example.com']);
  expect(warning.subject).toBe(`Webhooks for shop: ${shop.host} will be disabled`);
  expect(warning.text).toContain(deadline.toLocaleString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' }));
  expect(warning.text).toContain('It is paused.');
  expect(warning.text).not.toContain('secret-path');

  expect(await shop.after(6)).toEqual([]);
  expect(await call('GET', shop.path)).toMatchObject({ disabled: false });

  const [disabled] = await shop.after(2);
  expect(disabled.text).toContain('It was disabled, because its deliveries waited too long.');
  expect(await call('GET', shop.path)).toMatchObject({ disabled: true, disabledReason: 'failing' });
  expect(JSON.parse((await operational.waitFor(1))[0].body).data).toMatchObject({ endpointId: shop.endpoint });
  expect([await shop.count('queue'), await shop.count('event')]).toEqual([0, 1]);

  await shop.after(4);
  expect(await shop.count('event')).toBe(0);
  expect(shop.receiver.requests).toEqual([]);
});

test('a backlog that is already past retention still gets its whole week, and can be recovered after it', async () => {
  const old = await pausedTenant('old');
  expect(subjects(await old.after(200))).toEqual([expect.stringContaining('will be disabled')]);
  await old.after(6);
  expect(await old.row()).toMatchObject({ disabled_reason: null });
  await old.after(2);
  expect(await old.row()).toMatchObject({ disabled_reason: 'failing' });

  await old.patch({ disabled: false, paused: false });
  await call('POST', `${old.path}/recover`, { since: new Date(Date.now() - 300 * DAY) });
  expect(subjects(await run())).not.toContainEqual(expect.stringContaining('will be disabled'));
  expect(old.receiver.requests).toHaveLength(1);
  expect(await old.row()).toMatchObject({ disabled_reason: null, backlog_deadline: null });
});

test('resuming for a moment does not move the date, and catching up withdraws the warning', async () => {
  const [flickers, resumes] = [await pausedTenant('flickers'), await pausedTenant('resumes')];
  for (const days of [20, 4, 4, 4]) {
    await flickers.patch({ paused: false });
    await flickers.patch({ paused: true });
    await flickers.after(days);
  }
  expect(await flickers.row()).toMatchObject({ disabled_reason: 'failing' });

  expect(await resumes.after(24)).toHaveLength(1);
  await resumes.patch({ paused: false });
  await run();
  expect(await resumes.after(8)).toEqual([]);
  expect(await resumes.row()).toMatchObject({ disabled_reason: null, backlog_deadline: null });
});

test.each([
  ['a long retry schedule', { retrySchedule: Array(30).fill('7d').join() }],
  ['a held line', { retrySchedule: Array(30).fill('7d').join(), ordered: true }],
  ['a throttle', { throttleRate: 1 }],
])('%s is no way round it', async (_name, settings) => {
  const slow = await tenant('slow', settings.throttleRate ? 200 : 500);
  await slow.patch(settings);
  for (let n = 0; n < 30; n++) await slow.publish();
  // A cron call would work for its whole budget, a request a second.
  if (settings.throttleRate) {
    const briefly = () =>
      hookwell.api('GET', '/api/cron/retries?budget=1s', undefined, {
        authorization: `Bearer ${hookwell.env.CRON_SECRET}`,
      });
    const cron = vi.spyOn(hookwell, 'cron').mockImplementation(briefly);
    onTestFinished(() => cron.mockRestore());
  }
  await run();
  expect((await slow.after(24)).map(({ text }) => text)).toEqual([expect.stringContaining('retry schedule')]);
  await slow.after(8);
  await slow.after(4);
  expect([(await slow.row()).disabled_reason, await slow.count('event')]).toEqual(['failing', 0]);
});

test.each([
  ['the endpoint', ({ path }, paused) => call('PATCH', path, { paused })],
  ['the subscriber', ({ id }, paused) => call('PATCH', `/app/${id}`, { paused })],
  ['all sending', (_tenant, paused) => call('PUT', '/sending', { paused })],
])('the publisher may pause %s for any time', async (_name, pause) => {
  const held = await tenant('held');
  await pause(held, true);
  await held.publish();
  expect([...(await held.after(100)), ...(await held.after(100))]).toEqual([]);
  expect([(await held.row()).disabled_reason, await held.count('queue')]).toEqual([null, 1]);

  // The subscriber's own pause does not inherit that right.
  await pause(held, false);
  await held.patch({ paused: true });
  expect(subjects(await run())).toEqual([expect.stringContaining('will be disabled')]);
});

test('a scheduled event waits only from its time', async () => {
  const later = await tenant('later');
  await later.patch({ paused: true });
  await later.publish({ deliverAt: new Date(Date.now() + 100 * DAY) });
  expect([...(await later.after(90)), ...(await later.after(30))]).toEqual([]);
  expect(await later.after(4)).toHaveLength(1);
});

test('the admins are warned for a subscriber without an address', async () => {
  const [mail] = await (await pausedTenant('nobody', { alertEmails: [] })).after(24);
  expect(mail).toMatchObject({ recipients: ['admin@example.com'], subject: '1 webhook endpoint will be disabled' });
});
