import { pathToFileURL } from 'node:url';
import { build, isStale } from './build.js';
import { installPackages } from './install.js';
import { inRoot, main } from './run.js';

/** Takes a bare clone to a finished build. */
export async function prepare() {
  installPackages({ dev: isStale() });
  await build();
}

/** Runs the `hookwell` command in this process, so that signals reach it. */
export async function hookwell(...args) {
  const program = inRoot('dist/hookwell.js');
  process.argv = [process.execPath, program, ...args];
  await import(pathToFileURL(program).href);
}

await main(import.meta.url, async (args) => {
  await prepare();
  await hookwell('start', ...args);
});
