import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { inRoot } from '../../scripts/run.js';
import { newLog } from '../support/log';
import { freePort } from '../support/ports';
import { startProgram } from '../support/program';
import { until } from '../support/until';
import { bearer, ok, refusedAt, unique, useHookwell, useReceiver } from './fixtures';

const hookwell = useHookwell({ env: { WORKER: 'off' } });

const publish = (app, fields) => hookwell.api('POST', `/app/${app}/msg`, { eventType: 'a.b', payload: {}, ...fields });
const keyed = () => ({ 'idempotency-key': unique('key') });

test('`application` is ignored when the subscriber exists', async () => {
  const uid = unique('acme');
  const { id } = await ok(hookwell.api('POST', '/app', { name: 'Acme', uid }));
  for (const app of [id, uid]) {
    for (const application of [{}, { uid }, { uid: 'another' }]) {
      await ok(publish(app, { application: { name: 'Renamed', ...application } }));
    }
  }
  expect((await ok(hookwell.api('GET', '/app'))).data).toMatchObject([{ id, name: 'Acme' }]);
  expect((await publish(`${id}0`, { application: { name: 'New' } })).status).toBe(404);
  expect(await refusedAt(publish('new', { application: { name: 'New', uid: 'another' } }))).toBe(
    'body.application.uid',
  );
});

test('a bound on retention is accepted if RETENTION meets it', async () => {
  const { id } = await ok(hookwell.api('POST', '/app', { name: 'Acme' }));
  for (const [field, shortest] of [
    ['payloadRetentionPeriod', 30],
    ['payloadRetentionHours', 720],
  ]) {
    for (const bound of [shortest, shortest * 3, null]) await ok(publish(id, { [field]: bound }));
    expect(await refusedAt(publish(id, { [field]: shortest - 1 }))).toBe(`body.${field}`);
  }
});

test('ingest calls get a 404 in JSON, also under plain `next start`', async () => {
  const port = String(await freePort());
  const args = [inRoot('node_modules/next/dist/bin/next'), 'start', '--hostname', '127.0.0.1', '--port', port];
  const next = await startProgram(process.execPath, args, /Ready/, {
    cwd: inRoot(''),
    env: { ...hookwell.env, PORT: port },
  });
  onTestFinished(() => next.kill());
  for (const origin of [hookwell.url, `http://127.0.0.1:${port}`]) {
    for (const method of ['GET', 'POST', 'DELETE']) {
      const response = await fetch(`${origin}/ingest/api/v1/source`, { method });
      expect([response.status, (await response.json()).code]).toEqual([404, 'not_found']);
    }
  }
});

async function lock(statement, values?) {
  const client = new pg.Client(hookwell.env.DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('begin');
  await client.query(statement, values);
  return () => client.query('rollback');
}

test('with an idempotency key, a bulk dismissal commits page by page, and a racing repeat gets its answer', async () => {
  const log = await newLog(hookwell, (await useReceiver()).url);
  const ids = await log.storeFailures(2500);
  const release = await lock('select from hookwell.delivery where event_id = $1 for update', [ids.at(-1)]);
  const headers = keyed();
  const dismiss = () => ok(hookwell.api('POST', '/failure/dismiss', { filter: { subscriber: log.app } }, headers));
  const first = dismiss();
  const dismissed = () =>
    hookwell.sql('select from hookwell.delivery where subscriber_id = $1 and dismissed_at is not null', [log.app]);
  await until('the first page', async () => (await dismissed()).length === 2000);
  const repeat = dismiss();
  await release();
  expect([await first, await repeat, await dismiss()]).toEqual(Array(3).fill({ dismissed: 2500 }));
});

test.each(['/recovery/count', '/recovery'])(
  'with an idempotency key, a failed %s still counts against its limit',
  async (path) => {
    const { app } = await newLog(hookwell, (await useReceiver()).url);
    const { token } = await ok(hookwell.api('POST', `/auth/app-portal-access/${app}`, {}));
    const headers = { ...keyed(), ...bearer(token) };
    const ask = () => hookwell.api('POST', path, { filter: {} }, headers);
    const uses = async () =>
      (await hookwell.sql('select coalesce(sum(count), 0)::int as uses from hookwell.rate_limit'))[0].uses;
    const before = await uses();
    await hookwell.sql('alter view hookwell.delivery_log rename to away');
    const { status } = await ask();
    await hookwell.sql('alter view hookwell.away rename to delivery_log');
    expect([status, await uses()]).toEqual([500, before + 1]);
    expect(await ok(ask())).toEqual(await ok(ask()));
    expect(await uses()).toBe(before + 2);
  },
);

test('the key of a request whose process died is taken over', async () => {
  const headers = keyed();
  const create = () => ok(hookwell.api('POST', '/app', { name: 'Acme' }, headers));
  const first = await create();
  await hookwell.sql(
    `update hookwell.idempotency_key set sealed_answer = null, created_at = now() - interval '1 minute'`,
  );
  const second = await create();
  expect(second.id).not.toBe(first.id);
  expect(await create()).toEqual(second);
});
