import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packagePath } from '@/lib/package-root';
import { lockFolder } from './embedded-lock';

const movedMark = (dataDir: string) => join(dataDir, 'moved');

/** After `hookwell move`, both databases hold the same pending deliveries, and only the new one may send them. */
export function markMoved(dataDir: string) {
  writeFileSync(movedMark(dataDir), `Moved to PostgreSQL at ${new Date().toISOString()}.\n`, { flush: true });
}

function refuseIfMoved(dataDir: string) {
  if (!existsSync(movedMark(dataDir))) return;
  throw new Error(
    `The embedded database in ${dataDir} was moved to PostgreSQL, so set DATABASE_URL. ` +
      `To give up that copy and use this one again, delete ${movedMark(dataDir)}.`,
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
  refuseIfMoved(dataDir);
  const unlock = lockFolder(dataDir);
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
      unlock();
    },
  };
}
