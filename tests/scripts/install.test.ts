import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const packages = {
  '': { version: '0.1.0' },
  'node_modules/runtime': { version: '1.0.0' },
  'node_modules/tool': { version: '1.0.0', dev: true },
  'node_modules/other-platform': { version: '1.0.0', optional: true },
};

test.each([
  ['a bare clone', {}, true, true],
  ['a complete tree', { runtime: '1.0.0', tool: '1.0.0' }, true, false],
  ['a changed lock file', { runtime: '0.9.0', tool: '1.0.0' }, true, true],
  ['a pruned tree that must build', { runtime: '1.0.0' }, true, true],
  ['a pruned tree that is built', { runtime: '1.0.0' }, false, false],
])('%s is installed only if it needs to be', (_name, installed, dev, installs) => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'hookwell-install-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  function write(file, text) {
    mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
    writeFileSync(path.join(cwd, file), text, { mode: 0o755 });
  }
  cpSync('scripts', path.join(cwd, 'scripts'), { recursive: true });
  write('package.json', '{"type":"module"}');
  write('package-lock.json', JSON.stringify({ packages }));
  write('node_modules/.bin/npm', '#!/bin/sh\necho npm "$@"');
  for (const [name, version] of Object.entries(installed)) {
    write(`node_modules/${name}/package.json`, JSON.stringify({ version }));
  }

  const script = `import('./scripts/install.js').then(({ installPackages }) => installPackages({ dev: ${dev} }))`;
  const output = execFileSync(process.execPath, ['--eval', script], { cwd, encoding: 'utf8' });
  expect(output.includes('npm ci --include=dev')).toBe(installs);
});
