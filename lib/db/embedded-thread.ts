import { fsyncSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

interface Emscripten {
  NODEFS: { stream_ops: { fsync?(stream: { nfd?: number }): number } };
}

/** PGlite's own file system ignores fsync, which would lose accepted events in a power cut. */
class SyncedFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>) {
    const { emscriptenOpts } = await super.init(...args);
    const passFsyncOn = (module: unknown) => {
      (module as Emscripten).NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fsyncSync(nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), passFsyncOn] } };
  }
}

// The system's file cache does the rest of the buffering, in memory that it can give back.
const MEMORY = ['shared_buffers=32MB'];
// A checkpoint keeps this much of the log for reuse, and deletes the rest.
const LOG = ['fsync=on', 'wal_sync_method=fsync', 'min_wal_size=32MB', 'max_wal_size=64MB'];
const SETTINGS = ['timezone=UTC', 'log_line_prefix=', ...MEMORY, ...LOG];

/** After an error that ends a server, as a full disk can, PGlite would spin for ever. A new thread recovers instead. */
function endIfFatal(line: string) {
  if (!/^(PANIC|FATAL):/.test(line)) return false;
  parentPort!.postMessage({ fatal: line });
  process.exit(1);
}

const open = (folder: string) =>
  PGlite.create({
    fs: new SyncedFS(folder),
    onStderr: endIfFatal,
    startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), ...SETTINGS.flatMap((s) => ['-c', s])],
  });

/** Under another name, so that a first start that is cut short leaves no half-made database. */
async function create(folder: string) {
  rmSync(`${folder}.new`, { recursive: true, force: true });
  await (await open(`${folder}.new`)).close();
  renameSync(`${folder}.new`, folder);
}

async function serve(folder: string, socket: string) {
  const db = await open(folder);
  // A thread that was ended has left its socket behind.
  rmSync(socket, { force: true });
  // The pool uses one connection; the spare ones let it reconnect before the old one is seen to be gone.
  const server = new PGLiteSocketServer({ db, path: socket, maxConnections: 10 });
  await server.start();
  parentPort!.once('message', async () => {
    await server.stop();
    await db.close();
    process.exit();
  });
}

const { folder, socket } = workerData as { folder: string; socket?: string };
await (socket ? serve(folder, socket) : create(folder));
parentPort!.postMessage('ready');
