import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { SEALED_COLUMNS } from '@/lib/operations/keys/reseal';
import { startHookwell } from '../../support/hookwell';
import { startReceiver } from '../../support/receiver';
import { until } from '../../support/until';

const NEW_KEY = 'the new key, which is long enough to pass';
const DONE = 'OLD_SECRET_KEYS can be removed';

test('SECRET_KEY is rotated without losing a secret', async () => {
  const receiver = await startReceiver(500);
  const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none', ALERT_DELAY: '0s', WORKER: 'off' } });
  onTestFinished(() => Promise.all([hookwell.stop(), receiver.stop()]));
  const { api, sql } = hookwell;
  const oldKey = hookwell.env.SECRET_KEY;
  const publish = () => api('POST', '/app/shop/msg', { eventType: 'a.b', payload: {} });
  const create = () =>
    api(
      'POST',
      '/app/shop/endpoint',
      { url: receiver.url, headers: { 'x-token': 'kept' } },
      { 'idempotency-key': 'k' },
    );

  await api('POST', '/app', { name: 'Shop', uid: 'shop' });
  const { body: endpoint } = await create();
  const { body: secret } = await api('POST', `/app/shop/endpoint/${endpoint.id}/secret/rotate`, {
    gracePeriodSeconds: 0,
  });
  await publish();
  await hookwell.cron();
  // More than a page.
  await sql(`insert into hookwell.mail (id, kind, subject, sealed_body)
    select id || n, kind, subject, sealed_body from hookwell.mail, generate_series(1, 600) n`);

  /** Found by content, so that a new sealed column cannot be missed under another name. */
  const [{ prefix }] = await sql(`select split_part(key_check, ':', 1) || ':' as prefix from hookwell.install`);
  async function underOldKey() {
    const columns = await sql(`select table_name || '.' || column_name as name, format(
        'select %L as name from hookwell.%I where strpos(%I::text, $1) > 0',
        table_name || '.' || column_name, table_name, column_name) as query
      from information_schema.columns where table_schema = 'hookwell'`);
    const found = await sql(columns.map(({ query }) => query).join(' union '), [prefix]);
    const named = columns.filter(({ name }) => name.includes('.sealed_'));
    return { found: found.map(({ name }) => name).sort(), named: named.map(({ name }) => name) };
  }
  const known = SEALED_COLUMNS.map(({ table, column }) => `${table}.${column}`).sort();
  const { found, named } = await underOldKey();
  expect(found).toEqual(known);
  expect(known).toEqual(expect.arrayContaining(named));

  // Until the job has run, the old key is needed.
  await hookwell.restart({ SECRET_KEY: NEW_KEY, OLD_SECRET_KEYS: oldKey });
  expect(hookwell.output()).not.toContain(DONE);
  await expect(hookwell.restart({ OLD_SECRET_KEYS: undefined })).rejects.toThrow('SECRET_KEY is not the key');

  await hookwell.restart({ OLD_SECRET_KEYS: oldKey, WORKER: 'on' });
  await until('the job to finish', () => hookwell.output().includes(DONE));
  expect((await underOldKey()).found).toEqual([]);

  await hookwell.restart({ OLD_SECRET_KEYS: undefined });
  expect((await create()).body).toEqual(endpoint);
  await publish();
  const { body, headers } = (await receiver.waitFor(2))[1];
  expect(headers['x-token']).toBe('kept');
  expect(new Webhook(secret.key).verify(body, headers)).toEqual({});
  expect(hookwell.output()).not.toContain(oldKey);
});
