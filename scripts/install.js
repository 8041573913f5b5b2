import { existsSync } from 'node:fs';
import { inRoot, readJson, run } from './run.js';

const installedVersion = (folder) =>
  existsSync(inRoot(folder, 'package.json')) ? readJson(folder, 'package.json').version : undefined;

/** Installs the packages when they differ from the lock file. `dev: false` accepts a tree without development tools. */
export function installPackages({ dev = true } = {}) {
  const current = Object.entries(readJson('package-lock.json').packages).every(([folder, locked]) => {
    if (!folder) return true;
    const version = installedVersion(folder);
    if (version) return version === locked.version;
    return locked.optional || locked.devOptional || (locked.dev && !dev);
  });
  if (current) return;
  console.log('Installing packages…');
  // No package needs its install script, and this project's own would start a second build.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}
