import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const inRoot = (...parts) => path.join(root, ...parts);

export const readJson = (...parts) => JSON.parse(readFileSync(inRoot(...parts), 'utf8'));

/** Runs a command in the project's folder, with the packages' commands on its path, and throws if it fails. */
export function run(command, args, env = {}) {
  const PATH = inRoot('node_modules/.bin') + path.delimiter + process.env.PATH;
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: 'inherit',
    env: { ...process.env, PATH, ...env },
    shell: process.platform === 'win32',
  });
  if (status !== 0) throw new Error(`"${[command, ...args].join(' ')}" failed${error ? `: ${error.message}` : '.'}`);
}

/** Calls `task` when the module at `url` is the program, and reports a failure without a stack trace. */
export async function main(url, task) {
  const program = process.argv[1];
  if (!program || !existsSync(program) || realpathSync(program) !== fileURLToPath(url)) return;
  try {
    await task(process.argv.slice(2));
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
