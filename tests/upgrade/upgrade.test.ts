import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { beforeAll, expect, test } from 'vitest';
import { findProgram } from '../../scripts/programs.js';
import { cli, folder, runToEnd } from '../cli/command';
import { seeded, startLedger } from '../faults/ledger';
import { createDatabase, query } from '../support/postgres';
import { hookwellForTest, range, scene } from '../support/scene';
import { until } from '../support/until';
import { visitor } from '../support/visitor';
import { buildRelease, FIRST_RELEASE } from './releases';

let program;
beforeAll(async () => void (program = await buildRelease(FIRST_RELEASE)), 600_000);

const SCHEMA = { type: 'object', required: ['n'] };

/** Has the release store some of everything. */
async function fill(old) {
  const acme = await scene(old, 200, { headers: { 'x-token': 'a sealed value' } }, { uid: 'acme' });
  const { call } = acme;
  await call('POST', '/event-type', {
    name: 'order.paid',
    description: 'Paid',
    schemas: { 1: SCHEMA },
    validatePayloads: true,
  });
  const failed = await acme.addEndpoint(500, { retrySchedule: 'none', signatureScheme: 'stripe' });
  const retrying = await acme.addEndpoint(500, { retrySchedule: '1h' });
  const filtered = await acme.addEndpoint(200, { payloadFilter: { n: { $gte: 100 } } });
  const ordered = await acme.addEndpoint(200, { ordered: true, paused: true });

  const secrets = [(await call('GET', `${acme.path}/secret`)).key, `whsec_${randomBytes(24).toString('base64')}`];
  await call('POST', `${acme.path}/secret/rotate`, { key: secrets[1] });

  const first = { eventType: 'order.paid', eventId: 'first', tags: ['a'], payload: { n: 0 } };
  const publishFirst = (through) => through.api('POST', '/app/acme/msg', first, { 'idempotency-key': 'first' });
  const { id: firstId } = (await publishFirst(old)).body;
  await acme.publishMany(9, 1);
  const stats = ({ path }) => call('GET', `${path}/stats`);
  const attempts = async ({ id }) => (await call('GET', `/app/acme/attempt/endpoint/${id}`)).data.length;
  await until('every first attempt', async () =>
    (await Promise.all([acme, failed, retrying].map(attempts))).every((count) => count === 10),
  );
  expect([(await stats(failed)).fail, (await stats(ordered)).pending]).toEqual([10, 10]);

  const later = await scene(old, 200, { paused: true });
  await later.publish({ n: 1 }, { deliverAt: new Date(Date.now() + 1000) });
  const nextWeek = await later.publish({ n: 2 }, { deliverAt: new Date(Date.now() + 7 * 86_400_000) });
  await until('the first is due', () => Date.now() > Date.parse(nextWeek.timestamp) + 1000);

  const { token } = await call('POST', '/auth/app-portal-access/acme', {});
  const { cookies } = await visitor(old).asAdmin();
  const reads = [
    '/app',
    '/event-type?with_content=true',
    '/app/acme/msg?with_content=true',
    `/app/${later.app}/msg/${nextWeek.id}`,
    ...[acme, failed, retrying, filtered, ordered].flatMap(({ id, path }) => [
      ...['', '/secret', '/headers', '/stats', '/msg'].map((part) => path + part),
      `/app/acme/attempt/endpoint/${id}`,
    ]),
  ];
  const read = (through) => Promise.all(reads.map((path) => call('GET', path, undefined, through)));

  /** Checks that the server which `upgrade` starts shows all that the release showed, and goes on with its work. */
  return async function check(upgrade) {
    const before = await read(old);
    const server = await upgrade();
    const ask = (method, path, body?) => call(method, path, body, server);
    expect(await read(server)).toMatchObject(before);

    const browser = visitor(server);
    cookies.forEach((line, name) => browser.cookies.set(name, line));
    expect((await browser.request('/admin/subscribers')).status).toBe(200);
    expect((await (await visitor(server).asAdmin()).request('/admin')).status).toBe(200);
    const asPortal = { authorization: `Bearer ${token}` };
    expect((await server.api('GET', '/app/acme/endpoint', undefined, asPortal)).body.data).toHaveLength(5);
    expect((await publishFirst(server)).body.id).toBe(firstId);
    expect((await server.api('POST', '/app/acme/msg', { eventType: 'order.paid', payload: {} })).status).toBe(422);

    await acme.publish({ n: 100 }, {}, server);
    const { body, headers } = (await acme.receiver.waitFor(11)).at(-1);
    for (const secret of secrets) expect(new Webhook(secret).verify(body, headers)).toEqual({ n: 100 });
    expect(headers['x-token']).toBe('a sealed value');

    await Promise.all([ordered, later].map(({ patch }) => patch({ paused: false }, server)));
    await Promise.all([ordered.receiver.waitFor(11), later.receiver.waitFor(1), filtered.receiver.waitFor(1)]);
    expect([ordered.arrived(), later.arrived(), filtered.arrived()]).toEqual([[...range(10), 100], [1], [100]]);

    for (const { path, receiver } of [failed, retrying]) {
      await receiver.waitFor(11);
      receiver.respondWith(200);
      await until('the last attempt', async () => (await ask('GET', `${path}/stats`)).sending === 0);
    }
    expect(await ask('GET', `${retrying.path}/stats`)).toMatchObject({ pending: 11, success: 0 });
    await ask('POST', `${failed.path}/recover`, { since: new Date(Date.now() - 3_600_000) });
    await expect.poll(() => ask('GET', `${failed.path}/stats`)).toMatchObject({ success: 11, fail: 0 });
    return { server, acme };
  };
}

test('the embedded database of the first release opens whole', { timeout: 240_000 }, async () => {
  const old = await hookwellForTest({ program, embedded: true, env: { SECRET_KEY: undefined } });
  const check = await fill(old);
  await check(async () => {
    expect(await old.kill('SIGTERM')).toBe(0);
    return hookwellForTest({ embedded: true, env: { ...old.env, PORT: undefined } });
  });
});

test('the first release’s PostgreSQL opens whole, with its grants, and its backup is the way back', async () => {
  const old = await hookwellForTest({ program });
  const databaseUrl = old.env.DATABASE_URL;
  const role = `shop_${randomBytes(4).toString('hex')}`;
  await old.sql(`create role ${role} login; grant usage on schema hookwell to ${role};
    grant execute on function hookwell.publish to ${role}`);
  const asShop = Object.assign(new URL(databaseUrl), { username: role }).href;
  const publishInSql = (n) => query(asShop, `select hookwell.publish('acme', 'order.paid', $1)`, [`{"n": ${n}}`]);
  const cwd = folder();
  const runTool = async (name, ...args) =>
    expect(await runToEnd(`${dirname(realpathSync(findProgram('initdb')))}/${name}`, args, { cwd })).toMatchObject({
      code: 0,
    });

  const check = await fill(old);
  const { server, acme } = await check(async () => {
    expect(await old.kill('SIGTERM')).toBe(0);
    await runTool('pg_dump', databaseUrl, '--schema=hookwell', '--format=custom', '--file=backup');
    return hookwellForTest({ databaseUrl, env: { ...old.env, PORT: undefined } });
  });
  await publishInSql(50);
  await until('the event from SQL', () => acme.arrived().includes(50));
  await expect(query(asShop, 'select from hookwell.event')).rejects.toThrow('permission denied');

  await server.kill('SIGTERM');
  await expect(old.restart()).rejects.toThrow('A newer Hookwell has migrated this database');
  await old.sql('drop schema hookwell cascade');
  await runTool('pg_restore', `--dbname=${databaseUrl}`, '--no-owner', '--single-transaction', 'backup');
  await old.restart();
  expect((await old.api('GET', '/app/acme/msg')).body.data).toHaveLength(10);
});

test('an export of the first release imports', async () => {
  const old = await hookwellForTest({ program });
  const { path, call } = await scene(old, 200, { headers: { 'x-token': 'kept' }, ordered: true }, { uid: 'acme' });
  const exported = await runToEnd(process.execPath, [program, 'export', '--with-credentials'], {
    env: old.env,
    cwd: folder(),
  });
  const current = await hookwellForTest();
  const imported = await cli(['import', 'all.jsonl'], { env: current.env, files: { 'all.jsonl': exported.stdout } });
  expect(imported.code, imported.stderr).toBe(0);
  for (const part of ['', '/secret', '/headers']) {
    const { createdAt: _created, updatedAt: _updated, ...before } = await call('GET', path + part);
    expect(await call('GET', path + part, undefined, current)).toMatchObject(before);
  }
});

test('processes are upgraded one by one under load, and nothing is refused, lost or sent twice', async () => {
  const first = await hookwellForTest({ program, databaseUrl: await createDatabase() });
  const servers = [first, await first.another()];
  const ledger = await startLedger(servers, { perSecond: 200, random: seeded(1) });
  for (const [index, old] of [...servers].entries()) {
    await ledger.progress(200);
    const current = await hookwellForTest({ databaseUrl: old.env.DATABASE_URL, env: { ...old.env, PORT: undefined } });
    await ledger.progress(200);
    servers[index] = current;
    expect(await old.kill('SIGTERM')).toBe(0);
    expect(old.output()).not.toMatch(/"level":"(warn|error)"/);
  }
  await ledger.progress(200);
  expect((await ledger.close()).duplicates).toBe(0);
  expect(ledger.refusals).toEqual([]);
});
