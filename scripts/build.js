// Usage: node scripts/build.js [--server]
// Packages are imported late, because start.js loads this file before any is installed.

import { appendFileSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { inRoot, main, root, run } from './run.js';

const SHARED = ['package-lock.json', 'package.json', 'tsconfig.json'];

/** When any of these files or folders last changed. A folder's own time reveals a deletion. */
export function lastChange(names) {
  const times = names.map((name) => {
    const stats = statSync(inRoot(name), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
    return Math.max(stats.mtimeMs, lastChange(readdirSync(inRoot(name)).map((child) => path.join(name, child))));
  });
  return Math.max(0, ...times);
}

function step({ name, sources, stamp, make }) {
  const isStale = () => lastChange(sources) > lastChange([stamp]);
  async function buildIfStale() {
    if (!isStale()) return;
    console.log(`Building ${name}…`);
    const startedAt = new Date();
    rmSync(inRoot(stamp), { force: true });
    await make();
    // Dated from the start, so that a file saved during the build is built again.
    appendFileSync(inRoot(stamp), '');
    utimesSync(inRoot(stamp), startedAt, startedAt);
  }
  return Object.assign(buildIfStale, { isStale });
}

export const generateClient = step({
  name: 'the database client',
  sources: ['prisma/schema', 'package-lock.json'],
  stamp: 'lib/db/generated/.built',
  // Prisma would download a migration engine that `generate` never runs. Naming any existing file prevents that.
  make: () =>
    run('prisma', ['generate', '--schema=prisma/schema'], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: '1',
    }),
});

export const bundleServer = step({
  name: 'the server',
  sources: ['lib', 'scripts/build.js', ...SHARED],
  stamp: 'dist/.server-built',
  async make() {
    const esbuild = await import('esbuild');
    const { metafile } = await esbuild.build({
      absWorkingDir: root,
      entryPoints: { hookwell: 'lib/cli/main.ts', 'embedded-thread': 'lib/db/embedded-thread.ts' },
      outdir: 'dist',
      // Each command loads only its own parts. They stay directly in dist/, where `packagePath` holds.
      splitting: true,
      chunkNames: 'part-[name]-[hash]',
      bundle: true,
      platform: 'node',
      target: 'node26',
      format: 'esm',
      packages: 'external',
      sourcemap: true,
      sourcesContent: false,
      metafile: true,
    });
    for (const name of readdirSync(inRoot('dist'))) {
      if (name.startsWith('part-') && !metafile.outputs[`dist/${name}`]) rmSync(inRoot('dist', name));
    }
  },
});

export const bundleVerifier = step({
  name: 'the verifier',
  sources: ['lib/signing', 'scripts/build-verify.js', ...SHARED],
  stamp: 'dist/.verifier-built',
  make: async () => (await import('./build-verify.js')).buildVerify(),
});

export const buildPages = step({
  name: 'the pages',
  sources: ['app', 'lib', 'public', 'proxy.ts', 'next.config.js', 'postcss.config.js', 'tailwind.config.js', ...SHARED],
  stamp: '.next/.built',
  make: () => run('next', ['build'], { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: 'production' }),
});

const STEPS = [generateClient, bundleServer, bundleVerifier, buildPages];

export const isStale = () => STEPS.some((each) => each.isStale());

export async function build({ pages = true } = {}) {
  for (const each of STEPS) if (pages || each !== buildPages) await each();
}

await main(import.meta.url, (args) => build({ pages: !args.includes('--server') }));
