import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The lock that `flock` takes on a file that it inherits stays for as long as this process keeps the file open. */
function tryFlock(file: number) {
  const { status, error } = spawnSync('flock', ['-n', '3'], { stdio: ['ignore', 'ignore', 'ignore', file] });
  if (!error) return status === 0;
  throw new Error('The embedded database needs the `flock` program on this system. Install it, or set DATABASE_URL.');
}

function tryLock(file: number) {
  let addon: { tryLock(file: number): boolean };
  try {
    addon = createRequire(import.meta.url)('fs-native-extensions');
  } catch {
    // The addon has no build for Alpine, whose BusyBox has `flock`.
    return tryFlock(file);
  }
  return addon.tryLock(file);
}

/**
 * A second process in the same folder would silently lose rows. The system drops this lock when its holder dies.
 * Returns how to unlock.
 */
export function lockFolder(dataDir: string) {
  const file = openSync(join(dataDir, 'lock'), 'a');
  if (tryLock(file)) return () => closeSync(file);
  closeSync(file);
  throw new Error(
    `The embedded database in ${dataDir} is in use by another Hookwell process. ` +
      'Stop that one first, or set DATABASE_URL to share a PostgreSQL.',
  );
}
