import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verifyPassword } from '@/lib/access/passwords';
import { inRoot } from '../../scripts/run.js';
import { startHookwell } from '../support/hookwell';
import { createDatabase, query } from '../support/postgres';
import { startReceiver } from '../support/receiver';
import { startSmtp } from '../support/smtp';
import { cli, folder, forTest, runToEnd, startCli } from './command';

const newSettings = async () => ({
  DATABASE_URL: await createDatabase(),
  SECRET_KEY: 'a key of 32 characters, for tests',
});

test('help exits with 0, and wrong usage with 2', async () => {
  const [help, unknown, none] = await Promise.all([cli(['--help']), cli(['imprt']), cli([])]);
  expect([help.code, unknown.code, none.code]).toEqual([0, 2, 2]);
  expect(unknown.stderr).toContain('Did you mean import?');
  const guide = readFileSync('docs/cli.md', 'utf8');
  const commands = help.stdout.match(/(?<=^ {2})[a-z]+/gm).filter((name) => name !== 'help');
  expect(commands).toHaveLength(10);
  for (const name of commands) expect(guide).toContain(`hookwell ${name}`);
});

test('help, publish and listen do not load the server', () => {
  function packagesOf(file) {
    const imports = [...readFileSync(inRoot('dist', file), 'utf8').matchAll(/(?:from|^import) "(.+)";$/gm)];
    return imports.flatMap(([, name]) => (name.startsWith('./') ? packagesOf(name) : name));
  }
  const light = readdirSync(inRoot('dist')).filter((name) => /^(hookwell|part-(publish|listen).*)\.js$/.test(name));
  expect(light).toHaveLength(4);
  const packages = new Set(light.flatMap(packagesOf).filter((name) => !name.startsWith('node:')));
  expect([...packages].sort()).toEqual(['cli-progress', 'commander', 'jsonc-parser']);
});

test('migrate prepares the first admin, and admin creates others and resets passwords', async () => {
  const env = await newSettings();
  const signsIn = async (password) => {
    const [admin] = await query(env.DATABASE_URL, `select * from hookwell.person where email = 'ops@example.com'`);
    return verifyPassword(password, admin.password_hash);
  };
  expect((await cli(['migrate'], { env })).stdout).toMatch(/^Applied .*\nCreate the first admin: .*\/setup\?token=/);

  const { json } = await cli(['admin', 'create', ' Ops@Example.com', '--json'], { env });
  expect(await signsIn(json.password)).toBe(true);
  const reset = (email) =>
    cli(['admin', 'reset-password', email, '--password-stdin'], { env, input: 'a new password\r\n' });
  const [known, unknown, migrated] = await Promise.all([
    reset('ops@example.com'),
    reset('nobody@example.com'),
    cli(['migrate', '--json'], { env }),
  ]);
  expect(known.stdout).not.toContain('a new password');
  expect([await signsIn('a new password'), await signsIn(json.password)]).toEqual([true, false]);
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('No admin has the address') });
  expect(migrated.json).toEqual({ migrations: [], setUpLink: null });
});

test('in a folder without a database, export and doctor say so and create none', async () => {
  const cwd = folder();
  expect(await cli(['export'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('DATA_DIR') });
  expect(await cli(['doctor'], { cwd })).toMatchObject({ code: 1, stdout: expect.stringMatching(/failed +database/) });
  expect(readdirSync(cwd)).toEqual([]);
});

test.each(['\n', '\r\n', '\r'])('.env loses no setting to a BOM, a line of spaces or the line end %j', async (end) => {
  const files = { '.env': ['\ufeffHOST=127.0.0.2', '  ', 'PORT=4100', ''].join(end) };
  expect((await cli(['doctor'], { files })).stdout).toContain('Links point to http://127.0.0.2:4100.');
});

test('doctor finds each kind of fault, and worker sends what a server without one accepted', async () => {
  const [smtp, receiver] = await Promise.all([forTest(startSmtp()), forTest(startReceiver())]);
  const mail = { SMTP_URL: smtp.url, MAIL_FROM: 'hooks@example.com', APP_URL: 'https://hooks.example.com' };
  const env = { ...(await newSettings()), ...mail };
  async function faults(changes = {}) {
    const { code, json } = await cli(['doctor', '--json'], { env: { ...env, ...changes } });
    const failed = json.checks.filter(({ status }) => status === 'failed');
    expect(code).toBe(failed.length ? 1 : 0);
    return failed.map(({ name, detail }) => `${name}: ${detail}`).join('\n');
  }
  expect(await faults({ PORT: 'eighty' })).toMatch(/^settings: PORT/);
  expect(await faults({ DATABASE_URL: `${env.DATABASE_URL}_typo` })).toMatch(/^database: .*does not exist$/);
  expect(await faults()).toMatch(/^database: .*hookwell migrate/);

  const server = await forTest(startHookwell({ env: { ...env, WORKER: 'off' } }));
  await server.api('POST', '/app', { name: 'Acme', uid: 'acme' });
  await server.api('POST', '/app/acme/endpoint', { url: receiver.url });
  await server.api('POST', '/app/acme/msg', { eventType: 'paid', payload: {} });
  expect(await faults()).toMatch(/^worker: .*has ever run.*$/);

  const worker = await startCli(['worker'], /worker is running/, server.env);
  await receiver.waitFor();
  expect(await faults()).toBe('');
  expect(await worker.kill('SIGTERM')).toBe(0);

  await smtp.stop();
  const slowClock = 'const{now}=Date;Date.now=()=>now()-600000';
  const NODE_OPTIONS = `--import=data:text/javascript,${slowClock}`;
  expect(await faults({ SECRET_KEY: 'k'.repeat(32), NODE_OPTIONS })).toMatch(/^key: .*\nclock: .*\nsmtp: .*$/);
  await server.sql(`update hookwell._prisma_migrations set checksum = 'another'`);
  expect(await faults({ SMTP_URL: '' })).toMatch(/^database: .*another version of the migration/);
});

test("the container's command refuses to run without DATABASE_URL", async () => {
  const run = (DATABASE_URL) =>
    runToEnd('scripts/container-entry.sh', ['--version'], { env: { PATH: process.env.PATH, DATABASE_URL } });
  expect(await run(' ')).toMatchObject({ code: 1, stderr: expect.stringContaining('Set DATABASE_URL') });
  expect(await run(await createDatabase())).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+/) });
});
