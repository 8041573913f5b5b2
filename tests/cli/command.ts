import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/run.js';
import { startProgram } from '../support/program';

export const PROGRAM = inRoot('dist/hookwell.js');

/** Stops a server or receiver when the test ends. */
export async function forTest(starting) {
  const started = await starting;
  onTestFinished(() => (started.stop ?? started.kill)());
  return started;
}

/** A folder for one test, with these files in it. */
export function folder(files = {}) {
  const cwd = mkdtempSync(path.join(tmpdir(), 'hookwell-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(cwd, name), content);
  return cwd;
}

/** Runs a program to its end, whatever its exit code. */
export function runToEnd(program, args, { input = '', ...options }) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Runs the `hookwell` command with no settings but `env`, in a new folder that holds `files`. */
export async function cli(args, { env = {}, files, input, cwd = folder(files) } = {}) {
  const result = await runToEnd(process.execPath, [PROGRAM, ...args], { env, cwd, input });
  return { ...result, json: args.includes('--json') ? JSON.parse(result.stdout) : undefined };
}

/** Starts a command that keeps running until the test ends. */
export const startCli = (args, ready, env = {}) =>
  forTest(startProgram(process.execPath, [PROGRAM, ...args], ready, { env, cwd: folder() }));

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
