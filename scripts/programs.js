// The programs that the tests run, and where to get them.

import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { run } from './run.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

const PROGRAMS = {
  initdb: { debian: 'postgresql', brew: 'postgresql' },
  chromium: {
    debian: 'chromium',
    brew: 'google-chrome',
    aliases: ['chromium-browser', 'google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  },
  firefox: {
    debian: 'firefox-esr',
    brew: 'firefox',
    aliases: ['firefox-esr', '/Applications/Firefox.app/Contents/MacOS/firefox'],
  },
  tinyproxy: { debian: 'tinyproxy-bin', brew: 'tinyproxy' },
  pgbouncer: { debian: 'pgbouncer', brew: 'pgbouncer' },
  openssl: { debian: 'openssl', brew: 'openssl' },
};

function locate(name) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => b - a) : [];
  const postgres = versions.map((version) => path.join(DEBIAN_POSTGRES, version, 'bin'));
  const folders = [...process.env.PATH.split(path.delimiter), '/usr/sbin', ...postgres];
  return [name, ...(PROGRAMS[name]?.aliases ?? [])]
    .flatMap((file) => folders.map((folder) => path.resolve(folder, file)))
    .find(existsSync);
}

const packagesOf = (names, system) => names.map((name) => PROGRAMS[name][system]);

function missingError(names) {
  const command =
    process.platform === 'darwin'
      ? `brew install ${packagesOf(names, 'brew').join(' ')}`
      : `sudo apt-get install ${packagesOf(names, 'debian').join(' ')}`;
  return new Error(`The tests need ${names.join(', ')}. Install with:\n\n  ${command}\n`);
}

/** The path of one of `PROGRAMS`. */
export function findProgram(name) {
  const file = locate(name);
  if (!file) throw missingError([name]);
  return file;
}

export function installPrograms() {
  const missing = Object.keys(PROGRAMS).filter((name) => !locate(name));
  if (!missing.length) return;
  if (process.getuid?.() !== 0 || !locate('apt-get')) throw missingError(missing);
  run('apt-get', ['update']);
  run('apt-get', ['install', '--yes', '--no-install-recommends', ...packagesOf(missing, 'debian')], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}
