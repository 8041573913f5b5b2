import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packagePath } from '@/lib/package-root';

/** A second process in the same folder would silently lose rows. The system drops this lock when its holder dies. */
function lock(dataDir: string) {
  const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock(file: number): boolean };
  const file = openSync(join(dataDir, 'lock'), 'a');
  if (tryLock(file)) return file;
  closeSync(file);
  throw new Error(
    `The embedded database in ${dataDir} is in use by another Hookwell process. ` +
      'Stop that one first, or set DATABASE_URL to share a PostgreSQL.',
  );
}

/** With a socket it serves the database in `folder`; without one, it creates it. */
async function startThread(folder: string, socket?: string) {
  const thread = new Worker(packagePath('dist/embedded-thread.js'), { workerData: { folder, socket } });
  await once(thread, 'message');
  return thread;
}

/** Runs PGlite in a thread, since its queries block, and serves it on a private Unix socket. */
export async function startEmbedded(dataDir: string) {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lockFile = lock(dataDir);
  // A socket's path is cut at about 100 bytes, so it cannot live under DATA_DIR.
  const socketFolder = mkdtempSync(join(tmpdir(), 'hookwell-'));
  const folder = join(dataDir, 'database');
  // Creating takes 300 MB, which only the end of its thread gives back.
  if (!existsSync(folder)) await (await startThread(folder)).terminate();
  const thread = await startThread(folder, join(socketFolder, '.s.PGSQL.5432'));
  return {
    socketFolder,
    async stop() {
      thread.postMessage('stop');
      await once(thread, 'message');
      await thread.terminate();
      rmSync(socketFolder, { recursive: true, force: true });
      closeSync(lockFile);
    },
  };
}
