// Usage: npm run demo [-- <data folder>]
// Packages are imported late, because this file is loaded before any is installed.

import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { SETTINGS, TROUBLED } from './demo/catalog.js';
import { keepPublishing } from './demo/publish.js';
import { installPackages } from './install.js';
import { inRoot, main, root } from './run.js';
import { hookwell, prepare } from './start.js';

const ADMIN = 'admin@example.com';
const MEMBER = `owner@${TROUBLED}.example.com`;

/** Made once for the folder, so that what was printed works in the next run too. */
function credentials() {
  const random = (bytes) => randomBytes(bytes).toString('hex');
  if (!existsSync('demo.json')) {
    const made = { apiKey: `demo_${random(16)}`, adminPassword: random(8), memberPassword: random(8) };
    writeFileSync('demo.json', JSON.stringify(made), { mode: 0o600 });
  }
  return JSON.parse(readFileSync('demo.json', 'utf8'));
}

/** Of the user's settings only PORT counts. Their .env stays behind in the project's folder. */
function replaceSettings(settings) {
  const kept = /^(PORT|PATH|HOME|TZ|LANG|TMPDIR|TEMP|TMP|SystemRoot)$/i;
  for (const name of Object.keys(process.env)) if (!kept.test(name)) delete process.env[name];
  Object.assign(process.env, settings);
}

async function seed(input) {
  const outfile = inRoot(`dist/demo-seed-${process.pid}.js`);
  const options = { absWorkingDir: root, bundle: true, platform: 'node', format: 'esm', packages: 'external' };
  const alias = { '@/lib': './lib' };
  await (await import('esbuild')).build({ ...options, alias, entryPoints: ['scripts/demo/seed.js'], outfile });
  const env = { ...process.env, DEMO_SEED: JSON.stringify(input) };
  const { status, stdout, stderr } = spawnSync(process.execPath, [outfile], { env, encoding: 'utf8' });
  rmSync(outfile);
  if (status !== 0) throw new Error(`The demo could not be set up. ${stderr.trim()}`);
  return JSON.parse(stdout);
}

const guide = ({ url, apiKey, adminPassword, memberPassword, portalLink, receivers, folder }) => `
Four subscribers get a few events a minute, at healthy, slow, flaky and dead receivers on this machine.
The month before the first start is generated. Four days before it, Example Market had an outage and recovered.
Retries are cut to seconds, so the first alert reaches ${url}/admin/outbox within half a minute.

  Console      ${url}/admin?range=month
  Admin        ${ADMIN}  ${adminPassword}
  Portal       ${url}/portal
  Member       ${MEMBER}  ${memberPassword}
  Portal link  ${portalLink}
  API key      ${apiKey}

Publish an event of your own:

  curl ${url}/api/v1/app/bakery/msg -H 'Authorization: Bearer ${apiKey}' -H 'Content-Type: application/json' -d '{"eventType":"invoice.paid","payload":{"hello":"world"}}'

Fix the dead receiver, then recover its deliveries at ${url}/admin/failures:

  curl -X POST ${receivers.dead.url}/fix

Ctrl-C stops everything. To start afresh, delete ${folder}
`;

await main(import.meta.url, async ([folder = inRoot('.hookwell-demo')]) => {
  installPackages();
  await prepare();
  folder = path.resolve(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  process.chdir(folder);

  const keys = credentials();
  const url = `http://127.0.0.1:${process.env.PORT?.trim() || 3000}`;
  replaceSettings({
    DATA_DIR: folder,
    API_KEY: keys.apiKey,
    ADMIN_EMAIL: ADMIN,
    ADMIN_PASSWORD: keys.adminPassword,
    ...SETTINGS,
  });

  const secrets = {};
  const receivers = await (await import('./demo/receivers.js')).startReceivers(secrets);
  const seeded = await seed({ receivers, member: { email: MEMBER, password: keys.memberPassword } });
  Object.assign(secrets, seeded.secrets);

  // The server and the receivers share this process, which the server ends once its requests in flight are done.
  await hookwell('start');
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopping.abort());
  console.log(guide({ url, ...keys, portalLink: seeded.portalLink, receivers, folder }));
  await keepPublishing({ url, apiKey: keys.apiKey, signal: stopping.signal });
});
