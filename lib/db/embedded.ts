import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { log } from '@/lib/log';
import { packagePath } from '@/lib/package-root';
import { lockFolder } from './embedded-lock';
import { disk } from './errors';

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

/**
 * With a socket it serves the database in `folder`; without one, it creates it.
 * `ended` gives the reason once the thread has ended.
 */
async function startThread(folder: string, socket?: string) {
  const thread = new Worker(packagePath('dist/embedded-thread.js'), { workerData: { folder, socket } });
  let reason = 'it ended';
  function fail(cause: string) {
    reason = cause;
    if (/No space left|ENOSPC/.test(cause)) disk().fullAt = Date.now();
  }
  thread.on('error', (error: Error) => fail(error.message));
  const ready = new Promise<void>((resolve) =>
    thread.on('message', (message) => (message === 'ready' ? resolve() : fail(message.fatal))),
  );
  const ended = new Promise<string>((resolve) => thread.on('exit', () => resolve(reason)));
  const failure = await Promise.race([ready, ended]);
  if (failure) throw new Error(`The embedded database could not start: ${failure}`);
  return { thread, ended };
}

const RESTART_AFTER_MS = 2000;

/** Keeps the database served, by a new thread whenever one ends. Returns how to stop. */
async function keepServing(folder: string, socket: string) {
  let running = await startThread(folder, socket);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');

  async function supervise() {
    for (;;) {
      const reason = await Promise.race([running.ended, stopped]);
      if (stopping.signal.aborted) break;
      log().error({ reason }, 'The embedded database has stopped, and is being started again');
      try {
        running = await startThread(folder, socket);
      } catch (error) {
        running.ended = Promise.resolve((error as Error).message);
        await Promise.race([sleep(RESTART_AFTER_MS), stopped]);
      }
    }
    running.thread.postMessage('stop');
    await running.ended;
  }

  const supervising = supervise();
  return () => (stopping.abort(), supervising);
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
  if (!existsSync(folder)) await (await startThread(folder)).thread.terminate();
  const stopServing = await keepServing(folder, join(socketFolder, '.s.PGSQL.5432'));
  return {
    socketFolder,
    async stop() {
      await stopServing();
      rmSync(socketFolder, { recursive: true, force: true });
      unlock();
    },
  };
}
