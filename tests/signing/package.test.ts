import { execFile } from 'node:child_process';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageSample } from '@/lib/verification-samples/with-package';
import { buildVerify } from '@/scripts/build-verify';
import { PAYLOAD, SCHEME_CASES, signed } from './fixtures';

let folder;
const run = async (command, ...args) => (await promisify(execFile)(command, args, { cwd: folder })).stdout;

async function runScript(name, code) {
  await writeFile(join(folder, name), code);
  return run(process.execPath, name);
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'hookwell-verify-'));
  await writeFile(join(folder, 'package.json'), '{}');
  await run('npm', 'install', '--offline', '--no-audit', '--cache', 'cache', await buildVerify());
}, 120_000);
afterAll(() => rm(folder, { recursive: true }));

test('it installs with no dependencies', async () => {
  expect((await readdir(join(folder, 'node_modules'))).filter((name) => name[0] !== '.')).toEqual(['hookwell-verify']);
});

test.each([
  ['main.mjs', "import { verify } from 'hookwell-verify';"],
  ['main.cjs', "const { verify } = require('hookwell-verify');"],
])('it verifies from %s', async (name, load) => {
  const { request, options } = signed({ now: Date.now() });
  const code = `${load} process.stdout.write(verify(${JSON.stringify(request)}, ${JSON.stringify(options)}).text());`;
  expect(await runScript(name, code)).toBe(PAYLOAD);
});

test('its types work in both module systems, and reject a parsed body', async () => {
  const code = `import { verify } from 'hookwell-verify';
    export const id: string | undefined = verify({ body: '', headers: new Headers() }, { secret: 's' }).id;
    verify({ body: { parsed: true }, headers: {} }, { secret: 's' });`;
  await Promise.all(['a.mts', 'b.cts'].map((name) => writeFile(join(folder, name), code)));
  const flags = ['--strict', '--noEmit', '--module', 'node16', '--skipDefaultLibCheck'];
  const { stdout } = await run(resolve('node_modules/.bin/tsc'), ...flags, 'a.mts', 'b.cts').catch((error) => error);
  expect(stdout.match(/^\S+\(\d+/gm)).toEqual(['a.mts(3', 'b.cts(3']);
}, 120_000);

test('the routes that the portal shows work as they stand, in every scheme', async () => {
  const cases = [];
  for (const choices of SCHEME_CASES) {
    const { endpoint, request, options } = signed({ ...choices, url: 'https://example.com/in:1?k=1', now: Date.now() });
    await writeFile(join(folder, `${choices.scheme}-fetch.mjs`), packageSample('fetch', endpoint));
    await writeFile(join(folder, `${choices.scheme}-express.mjs`), packageSample('express', endpoint));
    cases.push({ ...request, ...options, path: request.url.replace('https://example.com', '') });
  }
  const output = await runScript(
    'routes.mjs',
    `import { once } from 'node:events';
    import express from ${JSON.stringify(resolve('node_modules/express/index.js'))};
    for (const { scheme, secret, path, headers, body } of ${JSON.stringify(cases)}) {
      process.env.WEBHOOK_SECRET = secret;
      globalThis.app = express();
      const server = app.listen(0, '127.0.0.1');
      await once(server, 'listening');
      await import('./' + scheme + '-express.mjs');
      const { POST } = await import('./' + scheme + '-fetch.mjs');
      const request = () => new Request('http://127.0.0.1:' + server.address().port + path, { method: 'POST', headers, body });
      console.log('status', (await fetch(request())).status, (await POST(request())).status);
      server.close().closeAllConnections();
    }`,
  );
  expect(output.match(/^status.*/gm)).toEqual(SCHEME_CASES.map(() => 'status 204 204'));
}, 60_000);
