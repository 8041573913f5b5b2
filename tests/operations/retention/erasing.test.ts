import { expect, onTestFinished, test } from 'vitest';
import { startHookwell } from '../../support/hookwell';
import { startReceiver } from '../../support/receiver';
import { until } from '../../support/until';
import { startScene } from '../alerts/scene';

test('a deleted subscriber is erased from every table, and its neighbour is untouched', async () => {
  const scene = await startScene({ REQUEST_TIMEOUT: '2m' });
  onTestFinished(scene.stop);
  const { hookwell, call, run } = scene;
  const { sql } = hookwell;

  async function fill(uid) {
    const subscriber = await scene.subscriber(uid, 500, { name: `${uid} Ltd`, path: uid, ordered: true });
    const { id } = subscriber;
    const event = await subscriber.publish({ payload: { of: uid } });
    await run();
    await call('POST', `/app/${id}/endpoint/${subscriber.endpoint}/recover`, { since: new Date(0) });
    await call('POST', `/auth/app-portal-access/${id}`, {});
    await run();
    await subscriber.publish({ deliverAt: new Date(Date.now() + 86_400_000) });
    await sql(`
      insert into hookwell.person (id, email) values ('usr_${uid}', 'owner@${uid}.example.com');
      insert into hookwell.membership values ('usr_${uid}', '${id}', 'owner');
      insert into hookwell.invitation (id, token_hash, email, subscriber_id, invited_by, expires_at)
      values ('${uid}', '${uid}', 'new@${uid}.example.com', '${id}', '', 'infinity');
      insert into hookwell.inbox (subscriber_id, event_type, payload, rejection) values ('${id}', 'a.b', '{}', 'no');
      insert into hookwell.event (id, subscriber_id, event_type)
      select '${event.id}' || n, '${id}', 'a.b' from generate_series(1, 6000) n`);
    return { ...subscriber, uid, event: event.id };
  }

  const tables = await sql(`select tablename as name, exists (
      select from information_schema.columns
      where table_schema = 'hookwell' and table_name = tablename and column_name = 'subscriber_id') as owned
    from pg_tables where schemaname = 'hookwell'`);

  /** How many rows of each table mention it in any way. */
  async function traces({ id, uid, endpoint, event }) {
    const counts = tables.map(({ name }) => `select '${name}' as name from hookwell.${name} t where t::text ~ $1`);
    const rows = await sql(`select name, count(*)::int from (${counts.join(' union all ')}) found group by 1`, [
      [id, uid, endpoint, event].join('|'),
    ]);
    return Object.fromEntries(rows.map(({ name, count }) => [name, count]));
  }

  const [leaver, stayer] = [await fill('leaver'), await fill('stayer')];
  const before = await traces(stayer);
  // A new table of subscribers' rows fails here until it is filled above. Tallies come from the late attempt below.
  const unfilled = tables.filter(({ name, owned }) => owned && !before[name]).map(({ name }) => name);
  expect(unfilled.sort()).toEqual(['attempt_tally', 'delivery_tally']);

  let answer;
  leaver.receiver.respondWith(() => new Promise((resolve) => (answer = resolve)));
  const resending = hookwell.api('POST', `/app/leaver/msg/${leaver.event}/endpoint/${leaver.endpoint}/resend`);
  await until('the resend to be under way', () => answer);
  await call('DELETE', '/app/leaver');
  await run();
  expect(Object.keys(await traces(leaver)).sort()).toEqual([
    'audit_entry',
    'endpoint',
    'manual_request',
    'person',
    'recovery',
    'subscriber',
  ]);

  answer(500);
  await resending;
  await until('the late attempt', async () => (await traces(leaver)).attempt);
  await sql(`update hookwell.subscriber set deleted_at = deleted_at - interval '5 minutes'`);
  await run();
  expect(await traces(leaver)).toEqual({ audit_entry: 1 });
  expect(await sql('select action, detail from hookwell.audit_entry where target_id = $1', [leaver.id])).toEqual([
    { action: 'subscriber.deleted', detail: null },
  ]);
  expect(await traces(stayer)).toEqual(before);
});

test('the worker applies RETENTION by itself, on the embedded database too', async () => {
  const receiver = await startReceiver();
  const hookwell = await startHookwell({ embedded: true, env: { RETENTION: '1s' } });
  onTestFinished(() => Promise.all([hookwell.stop(), receiver.stop()]));
  const { svix } = hookwell;
  await svix.application.create({ name: 'Shop', uid: 'shop' });
  await svix.endpoint.create('shop', { url: receiver.url });
  const waiting = await svix.message.create('shop', {
    eventType: 'a.b',
    payload: {},
    deliverAt: new Date(Date.now() + 86_400_000),
  });
  await svix.message.create('shop', { eventType: 'a.b', payload: {} });
  await receiver.waitFor(1);
  await expect.poll(async () => (await svix.message.list('shop')).data.map(({ id }) => id)).toEqual([waiting.id]);
  expect(hookwell.output()).not.toContain('A background job failed');
});
