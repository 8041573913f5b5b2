import { exec } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../scripts/run.js';

/** The commit of the oldest release, whose data every later version must open. */
export const FIRST_RELEASE = 'e438f23e2d0fa76e4700482161c9c596074c6d45';

/** Installs hold these checksums, and refuse to start on any other. A release adds its own, and none ever changes. */
export const RELEASED_MIGRATIONS = [
  { name: '20270104000000_first', checksum: '002141c7f5b86dec1402eee9082a217301feef5492b19a2f68638b0fa8e127ed' },
];

/** Builds a release from the git history, with its own packages, once for each machine. Gives its `hookwell` command. */
export async function buildRelease(commit) {
  const folder = join(tmpdir(), `hookwell-release-${commit}`);
  if (!existsSync(`${folder}/.next/.built`)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const run = (command) => promisify(exec)(command, { cwd: folder, env: { ...process.env, NODE_ENV: undefined } });
    await run(`git -C "${root}" archive ${commit} | tar -x`);
    await run('npm ci --include=dev --ignore-scripts --no-audit --no-fund && node scripts/build.js');
  }
  return `${folder}/dist/hookwell.js`;
}
