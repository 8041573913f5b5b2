// Everything here needs the built pages. One file, so that no two tests build them at once.

import { readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { Svix } from 'svix';
import { beforeAll, expect, test } from 'vitest';
import { SETTING_NAMES } from '@/lib/config';
import { inRoot, root, run as runInRoot } from '../../scripts/run.js';
import { folder, forTest } from '../cli/command';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { createDatabase } from '../support/postgres';
import { startReceiver } from '../support/receiver';
import { installedFolder, readGuide, terminal } from './guide';

const SLOW = 900_000;
const RUNNING = /Hookwell is running at/;
const { take, left } = readGuide('docs/deployment.md');

beforeAll(() => runInRoot('node', ['scripts/build.js']), SLOW);

/** Blank settings keep out those of this shell, and of a developer's .env. */
async function newSettings(more = {}) {
  const PORT = String(await freePort());
  return {
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, ''])),
    PORT,
    APP_URL: `http://127.0.0.1:${PORT}`,
    API_KEY: 'an-api-key-for-this-test',
    ALLOWED_SUBNETS: 'loopback',
    ADMIN_EMAIL: 'admin@example.com',
    ADMIN_PASSWORD: 'a password for this test',
    ...more,
  };
}

/** Publishes to a new endpoint, and gives a function that waits for its signed requests. */
async function publishOne(svix, respond?) {
  const receiver = await forTest(startReceiver(respond));
  await svix.application.create({ name: 'Acme', uid: 'acme' });
  const { id } = await svix.endpoint.create('acme', { url: receiver.url });
  const { key } = await svix.endpoint.getSecret('acme', id);
  await svix.message.create('acme', { eventType: 'paid', payload: { n: 1 } });
  async function delivered(count = 1) {
    const { body, headers } = (await receiver.waitFor(count))[count - 1];
    expect(new Webhook(key).verify(body, headers)).toEqual({ n: 1 });
  }
  return Object.assign(delivered, { requests: receiver.requests });
}

/** Signs in as the first admin, and loads a page that reads the database, with its scripts and styles. */
async function expectConsole({ APP_URL, ADMIN_EMAIL: email, ADMIN_PASSWORD: password }) {
  const cookieOf = (response) =>
    response.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const csrf = await fetch(`${APP_URL}/api/auth/csrf`);
  const signedIn = await fetch(`${APP_URL}/api/auth/callback/password`, {
    method: 'POST',
    headers: { cookie: cookieOf(csrf) },
    body: new URLSearchParams({ ...(await csrf.json()), email, password }),
    redirect: 'manual',
  });
  const page = await fetch(`${APP_URL}/admin/subscribers`, { headers: { cookie: cookieOf(signedIn) } });
  const html = await page.text();
  expect(html).toContain('Acme');
  const assets = new Set(html.match(/\/_next\/static\/[^"\\]+/g));
  expect(assets.size).toBeGreaterThan(1);
  for (const asset of assets) expect((await fetch(APP_URL + asset)).status, asset).toBe(200);
}

test('README.md', async () => {
  const { take, left } = readGuide('README.md');
  const cwd = folder();
  for (const name of ['package.json', 'scripts', 'dist']) symlinkSync(inRoot(name), `${cwd}/${name}`);
  const PORT = String(await freePort());
  const { run, start } = terminal(cwd, { PORT, npm_config_cache: folder() });
  const next = () => take('Hookwell').replaceAll(':3000', `:${PORT}`);

  expect((await start(next(), RUNNING)).output()).toContain('Create the first admin');
  const listener = await start(next(), /Listening/);
  await run(next());
  await expect.poll(listener.output).toMatch(/invoice\.paid .* verified[^]*1\.50/);
  expect(left()).toEqual([]);
});

test('the tarball installs in an empty folder, serves pages and delivers', { timeout: SLOW }, async () => {
  const cwd = folder();
  symlinkSync(root, `${cwd}/source`);
  const settings = await newSettings();
  // npm needs this shell's registry and cache, but nothing that an outer `npm test` has set for this project.
  const outer = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
  );
  const npm = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
  const { run, start } = terminal(cwd, { ...Object.fromEntries(outer), NODE_PATH: '', ...npm, ...settings });
  const commands = take('Install').trim().split('\n');
  await run(commands.slice(0, -1).join('\n'));

  const tarball = `${cwd}/${readdirSync(cwd).find((name) => name.endsWith('.tgz'))}`;
  expect(statSync(tarball).size).toBeLessThan(10 * 1024 * 1024);
  expect(await run(`tar -tzf ${tarball}`)).not.toMatch(/\.next\/(cache|dev)\/|\.hookwell|\.env$|package\/tests/m);
  // npm leaves a symlink out without a word.
  expect(await run('find source/.next/ -type l -not -path "*/dev/*"')).toBe('');

  await start(commands.at(-1), RUNNING);
  expect((await fetch(`${settings.APP_URL}/hookwell-verify.tgz`)).headers.get('content-type')).toBe('application/gzip');
  await (
    await publishOne(new Svix(settings.API_KEY, { serverUrl: settings.APP_URL }))
  )();
  await expectConsole(settings);
});

test('serverless: after a migration, plain Next serves, and only the cron route sends and retries', async () => {
  const secrets = { SECRET_KEY: 'k'.repeat(32), CRON_SECRET: 'c'.repeat(16) };
  const settings = await newSettings({ DATABASE_URL: await createDatabase(), RETRY_SCHEDULE: '1s', ...secrets });
  const { run, start } = terminal(root, { ...settings, npm_config_cache: folder() });
  await start(take('Serverless'), /Ready in/);
  const svix = new Svix(settings.API_KEY, { serverUrl: settings.APP_URL });
  const delivered = await publishOne(svix, (_request, _response, count) => (count === 1 ? 500 : 200));
  await expectConsole(settings);
  expect(delivered.requests).toEqual([]);

  const crontab = take('Serverless', 'crontab').replace('* * * * * ', '');
  expect(JSON.parse(await run(crontab))).toMatchObject({ failedAttempts: 1, done: true });
  const [{ path }] = JSON.parse(take('Serverless', 'json')).crons;
  const cron = (token) => fetch(settings.APP_URL + path, { headers: { authorization: `Bearer ${token}` } });
  expect((await cron('wrong')).status).toBe(401);
  await expect.poll(async () => (await cron(secrets.CRON_SECRET)).ok && delivered.requests.length).toBe(2);
  await delivered(2);
});

test('a PostgreSQL backup restores, and a separate worker sends what was pending', async () => {
  const original = await forTest(startHookwell({ env: { WORKER: 'off' } }));
  const delivered = await publishOne(original.svix);
  const cwd = installedFolder();
  await terminal(cwd, original.env).run(take('PostgreSQL'));

  const restored = terminal(cwd, { ...original.env, DATABASE_URL: await createDatabase() });
  await restored.run(take('PostgreSQL'));
  await restored.start(take('Several boxes'), /worker is running/);
  await delivered();
});

test('an embedded backup restores with its key, and moves to PostgreSQL', async () => {
  const [first, second] = [installedFolder(), installedFolder()];
  const env = { SECRET_KEY: undefined, WORKER: 'off', DATA_DIR: `${first}/.hookwell` };
  const hookwell = await forTest(startHookwell({ embedded: true, env }));
  const delivered = await publishOne(hookwell.svix);
  await hookwell.kill('SIGTERM');
  await terminal(first, {}).run(take('Embedded'));

  renameSync(`${first}/hookwell-backup.tar.gz`, `${second}/hookwell-backup.tar.gz`);
  const NEW_DATABASE_URL = await createDatabase();
  const { run } = terminal(second, { NEW_DATABASE_URL });
  await run(take('Embedded'));
  expect(await run(take('From embedded to PostgreSQL'))).toContain('.hookwell/secret-key');

  const SECRET_KEY = readFileSync(`${second}/.hookwell/secret-key`, 'utf8');
  await hookwell.restart({ DATABASE_URL: NEW_DATABASE_URL, SECRET_KEY, WORKER: 'on' });
  await delivered();
});

test('of the commands in docs/deployment.md, only those that need a container engine were not run', () => {
  expect(left()).toEqual(['Containers']);
});
