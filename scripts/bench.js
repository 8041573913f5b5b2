// Usage: npm run bench -- [all | WORKLOAD...]
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { inRoot } from './run.js';
import { installPackages } from './install.js';
import { build } from './build.js';

installPackages({ dev: true });
await build();
// The peers' libraries are installed apart, so that only those who run the benchmark download them.
execFileSync('npm', ['install', '--silent', '--no-package-lock'], {
  cwd: inRoot('tests/bench/peers'),
  stdio: 'inherit',
});

// One folder down, like scripts/, whose files find the project's root from their own place.
const outfile = inRoot('.bench/main.js');
const esbuild = await import('esbuild');
await esbuild.build({
  entryPoints: [inRoot('tests/bench/main.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
});
await import(pathToFileURL(outfile).href);
