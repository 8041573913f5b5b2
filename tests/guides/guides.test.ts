import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { readConfig, SETTING_NAMES } from '@/lib/config';
import { verify } from '@/lib/signing/verify';
import { inRoot } from '../../scripts/run.js';
import { forTest } from '../cli/command';
import { startHookwell } from '../support/hookwell';
import { createDatabase, query } from '../support/postgres';
import { startReceiver } from '../support/receiver';
import { installedFolder, readGuide, terminal } from './guide';

async function serverAndTerminal(cwd, env = {}) {
  const hookwell = await forTest(startHookwell());
  return { hookwell, ...terminal(cwd, { ...hookwell.env, APP_URL: hookwell.url, ...env }) };
}

test('docs/settings.md has every setting, with its real default, and .env.example changes none', () => {
  const rows = [...readFileSync('docs/settings.md', 'utf8').matchAll(/^\| `(\w+)` +\| (?:`(.+?)`)?/gm)];
  expect(rows.map(([, name]) => name).sort()).toEqual(SETTING_NAMES.toSorted());
  expect(readConfig(Object.fromEntries(rows.map(([, name, value]) => [name, value])))).toEqual(readConfig({}));

  const example = parseEnv(readFileSync('.env.example', 'utf8'));
  expect(SETTING_NAMES).toEqual(expect.arrayContaining(Object.keys(example)));
  expect(readConfig(example)).toEqual(readConfig({}));
});

test('docs/publishing.md', async () => {
  const { take, left } = readGuide('docs/publishing.md');
  const receiver = await forTest(startReceiver());
  const script = take('With an SDK', 'js').replace('https://acme.example.com/', receiver.url);
  const cwd = installedFolder({ 'sdk.mjs': script });
  symlinkSync(inRoot('node_modules/svix'), `${cwd}/node_modules/svix`);
  const { hookwell, run } = await serverAndTerminal(cwd);

  await run('node sdk.mjs');
  expect(JSON.parse(await run(take('With curl'))).endpointCount).toBe(1);
  await run(take('Publishing once'));
  expect(JSON.parse(await run(take('Batches'))).data[1].code).toBe('not_found');
  await run(take('Later, and to some endpoints only'));
  expect(await run(take('Checking payloads'))).toContain('"loc":["body","payload","parcels"]');

  const bodies = (await receiver.waitFor(4)).map(({ body }) => body.toString());
  expect(bodies.sort()).toEqual([
    '{"id": "inv_2", "total": 49.00}',
    '{"id": "inv_3"}',
    '{"id": "inv_4"}',
    '{"id":"inv_1"}',
  ]);
  expect(await hookwell.sql('select skip_reason from hookwell.delivery_log order by event_id offset 4')).toEqual([
    { skip_reason: 'cancelled' },
  ]);
  expect(left()).toEqual([]);
});

test('docs/cli.md', async () => {
  const { take, left } = readGuide('docs/cli.md');
  const { run, start } = await serverAndTerminal(installedFolder());
  const listener = await start(take('listen'), /Listening/);
  expect(await run(take('publish'))).toContain('to 1 endpoint.');
  expect(await run(take('A file'))).toBe('Published 2 events.\n');
  await expect.poll(() => listener.output().match(/ verified/g)).toHaveLength(3);
  expect(await run(take('doctor'))).toMatch(/ok +worker/);
  expect((await run(take('admin'))).match(/^Password: /gm)).toHaveLength(2);
  expect(left()).toEqual([]);
});

test('docs/moving-in.md', async () => {
  const { take, left } = readGuide('docs/moving-in.md');
  const receiver = await forTest(startReceiver());
  const OLD_DATABASE_URL = await createDatabase();
  await query(
    OLD_DATABASE_URL,
    `create table customer as select * from (values (1, 'O"Neil \\ Söhne'), (2, null)) c (id, name);
     create table webhook as select 7 as id, 1 as customer_id, '${receiver.url}' as url, 'kept' as secret`,
  );
  const cwd = installedFolder({ 'example.jsonl': take('The file', 'jsonl') });
  const { hookwell, run } = await serverAndTerminal(cwd, { OLD_DATABASE_URL });

  expect(await run('hookwell import example.jsonl --dry-run')).toContain('2 subscribers with 2 endpoints: 2 created');
  await run(take('The file'));
  await run(take('Import'));
  await hookwell.api('POST', '/app/1/msg', { eventType: 'paid', payload: {} });
  verify((await receiver.waitFor())[0], { scheme: 'simple', secret: 'kept' });
  expect(await run(take('Export'))).toContain('2 subscribers with 1 endpoint');
  expect(existsSync(`${cwd}/backup.jsonl`)).toBe(true);
  expect(left()).toEqual([]);
});
