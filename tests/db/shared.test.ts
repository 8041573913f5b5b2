import { chownSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { address } from '@/lib/db/address';
import { selfSigned } from '../support/certificate';
import { startHookwell } from '../support/hookwell';
import { createDatabase, query, startPostgres, unprivileged } from '../support/postgres';
import { hookwellForTest, range, scene } from '../support/scene';

test('another program’s defaults for the database change nothing', async () => {
  const databaseUrl = await createDatabase();
  for (const setting of [
    `default_transaction_isolation = 'serializable'`,
    `datestyle = 'SQL, DMY'`,
    `intervalstyle = 'sql_standard'`,
    `bytea_output = 'escape'`,
    `standard_conforming_strings = off`,
    `search_path = ''`,
    `statement_timeout = '1s'`,
    `lock_timeout = '1ms'`,
  ]) {
    await query(databaseUrl, `alter database ${new URL(databaseUrl).pathname.slice(1)} set ${setting}`);
  }
  const hookwell = await hookwellForTest({ databaseUrl, env: { RETRY_SCHEDULE: '50ms' } });
  const servers = [hookwell, await hookwell.another()];
  const failing = await scene(hookwell, 500);
  const ordered = await failing.addEndpoint(200, { ordered: true });
  const text = 'back\\slash “é”';
  await Promise.all(
    range(30).flatMap((n) => [
      failing.patch({ description: `Edit ${n}` }, servers[n % 2]),
      failing.publish({ n, text }, {}, servers[n % 2]),
    ]),
  );
  await ordered.receiver.waitFor(30);
  await failing.receiver.waitFor(60);

  expect(JSON.parse(ordered.receiver.requests[0].body).text).toBe(text);
  const deliverAt = `${new Date().getUTCFullYear() + 1}-01-02T03:04:05.000Z`;
  const { id } = await failing.publish({ text }, { deliverAt });
  expect(await failing.call('GET', `/app/${failing.app}/msg/${id}`)).toMatchObject({ deliverAt, payload: { text } });
  expect(servers.map((server) => server.output()).join('')).not.toMatch(/"level":"(warn|error)"/);
});

test('a database that cannot hold all text is refused before anything is made in it', async () => {
  const latin1 = `encoding 'LATIN1' locale_provider libc template template0`;
  const databaseUrl = await createDatabase(undefined, latin1);
  await expect(startHookwell({ databaseUrl })).rejects.toThrow("The database's encoding is LATIN1");
  expect(await query(databaseUrl, `select to_regnamespace('hookwell') as schema`)).toEqual([{ schema: null }]);
});

test('a URL that names another schema is refused', async () => {
  const url = await createDatabase();
  await expect(startHookwell({ databaseUrl: `${url}?schema=staging` })).rejects.toThrow('the schema "staging"');
  for (const other of ['currentSchema=staging', 'sslmode=disable&options=-c%20search_path%3Dstaging']) {
    expect(() => address(`${url}?${other}`)).toThrow('the schema "staging"');
  }
  for (const harmless of ['schema=public', 'schema=hookwell']) {
    expect(address(`${url}?${harmless}`).connectionString).toBe(`${url}?${harmless}`);
  }
});

test('a provider’s own certificate authority under sslmode=require gets advice, and both ways that it names work', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const [key, cert] = ['server.key', 'server.crt'].map((name) => `${postgres.folder}/${name}`);
  const made = selfSigned();
  writeFileSync(cert, made.cert);
  writeFileSync(key, made.key, { mode: 0o600 });
  if (unprivileged.uid) chownSync(key, unprivileged.uid, unprivileged.gid);
  await query(postgres.url, 'alter system set ssl = on');
  await postgres.crash();
  await postgres.start();

  const url = postgres.url.replace('127.0.0.1', 'localhost');
  const { message } = await startHookwell({ databaseUrl: `${url}?sslmode=require` }).catch((error) => error);
  const advice = /Download your provider's CA certificate.*/.exec(message)[0].match(/\?sslmode=\S+(?=\.)/g);
  expect(advice).toHaveLength(2);
  for (const ending of advice) {
    const databaseUrl = url + ending.replace('/path/to/ca.pem', cert);
    const hookwell = await hookwellForTest({ databaseUrl, env: { SECRET_KEY: 'k'.repeat(32) } });
    expect((await hookwell.api('GET', '/health')).status).toBe(200);
  }
});
