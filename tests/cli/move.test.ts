import { existsSync, readFileSync, rmSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { createDatabase, query } from '../support/postgres';
import { startReceiver } from '../support/receiver';
import { cli, forTest } from './command';

test('an embedded database says when it is in use, and then moves with its history and pending work', async () => {
  const receiver = await forTest(startReceiver(500));
  const old = await forTest(startHookwell({ embedded: true, env: { SECRET_KEY: undefined, RETRY_SCHEDULE: 'none' } }));
  const { env } = old;
  const url = await createDatabase();
  await old.api('POST', '/app', { name: 'Acme "\\ (a,b)', uid: 'acme' });
  await old.api('POST', '/app/acme/endpoint', { uid: 'main', url: receiver.url, ordered: true });
  const { key } = (await old.api('GET', '/app/acme/endpoint/main/secret')).body;

  expect((await cli(['publish', 'acme', 'paid', '{}'], { env })).code).toBe(0);
  await expect.poll(async () => (await old.api('GET', '/app/acme/endpoint/main/stats')).body.fail).toBe(1);
  await old.api('PATCH', '/app/acme', { paused: true });
  // Together they are more than one write.
  const payloads = [1, 2, 3, 4, 5, 6].map((n) => `{"n":${n}.50,"text":"\\u0000${'🦊'.repeat(200_000)}"}`);
  for (const payload of payloads) await old.api('POST', '/app/acme/msg', `{"eventType":"paid","payload":${payload}}`);
  const history = (await old.api('GET', '/app/acme/attempt/endpoint/main')).body;

  for (const args of [['move', url], ['export']]) {
    expect(await cli(args, { env })).toMatchObject({ code: 1, stderr: expect.stringContaining('is in use') });
  }
  const doctor = await cli(['doctor'], { env });
  expect(doctor).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +database .*in use[^]*ok +worker/) });
  await old.kill('SIGTERM');

  const { json } = await cli(['move', url, '--json'], { env: { ...env, DATABASE_URL: url } });
  expect(json.tables).toMatchObject({ event: 7, queue: 6, attempt: 1, person: 1 });
  const tables = await query(url, `select tablename from pg_tables where schemaname = 'hookwell'`);
  expect(tables.map(({ tablename }) => tablename).sort()).toEqual(
    ['_prisma_migrations', ...Object.keys(json.tables)].sort(),
  );
  const failures = `select sum(count)::int from hookwell.failure_count where status = 'failed'`;
  expect(await query(url, failures)).toEqual([{ sum: 1 }]);
  await expect(old.restart()).rejects.toThrow('was moved to PostgreSQL, so set DATABASE_URL');
  rmSync(`${env.DATA_DIR}/moved`);
  const again = await cli(['move', url], { env });
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('already has data') });
  expect(existsSync(`${env.DATA_DIR}/moved`)).toBe(false);

  const SECRET_KEY = readFileSync(json.keyFile, 'utf8');
  const moved = await forTest(startHookwell({ databaseUrl: url, env: { SECRET_KEY, RETRY_SCHEDULE: 'none' } }));
  expect((await moved.api('GET', '/app/acme')).body.name).toBe('Acme "\\ (a,b)');
  expect((await moved.api('GET', '/app/acme/attempt/endpoint/main')).body).toEqual(history);
  // Its place in the line comes from a sequence, and its failure is counted by a trigger.
  await moved.api('POST', '/app/acme/msg', { eventType: 'paid', payload: { last: true } });
  receiver.respondWith(({ body }) => (body.includes('last') ? 500 : 200));
  await moved.api('PATCH', '/app/acme', { paused: false });
  const requests = (await receiver.waitFor(8)).slice(1);
  expect(requests.map(({ body }) => payloads.indexOf(body.toString()))).toEqual([0, 1, 2, 3, 4, 5, -1]);
  new Webhook(key).verify(requests[0].body, requests[0].headers);
  await expect.poll(() => query(url, failures)).toEqual([{ sum: 2 }]);
});
