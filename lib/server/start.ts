import { setTimeout as sleep } from 'node:timers/promises';
import { config } from '@/lib/config';
import { openDatabase } from '@/lib/db/open';
import { client } from '@/lib/engine/attempt';
import { log } from '@/lib/log';
import { prepareFirstAdmin } from '@/lib/operations/admins/prepare-first-admin';
import { startWorker } from '@/lib/worker/worker';
import { tuneHeap } from './heap';
import { listen } from './http';

/** Beyond the longest request, for recording it. What is cut off then is sent again once its lease lapses. */
const STOP_MARGIN_MS = 10_000;

/** An endpoint's own timeout may be longer than `REQUEST_TIMEOUT`, so a request that is under way is always waited for. */
async function giveUpLater() {
  await sleep(config().REQUEST_TIMEOUT);
  do {
    await client().idle();
    await sleep(STOP_MARGIN_MS);
  } while (client().underWay() > 0);
  log().error('Stopped with work unfinished. Another process, or the next start, takes it over');
  process.exit(1);
}

function stopOnSignal(stop: () => Promise<void>) {
  let stopping = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // npm passes a Ctrl-C on, so one may arrive twice.
    process.on(signal, async () => {
      if (stopping) return;
      stopping = true;
      log().info({ signal }, 'Stopping once the requests in flight are done');
      void giveUpLater();
      await stop();
      process.exit(0);
    });
  }
}

/** Migrates, then runs the server, the worker or both until a signal stops them. */
export async function start({ serve = true, work = config().WORKER === 'on', dev = false } = {}) {
  tuneHeap();
  const database = await openDatabase();
  try {
    const setUpLink = serve ? await prepareFirstAdmin() : null;
    const server = serve ? await listen(dev) : undefined;
    const worker = work ? startWorker() : undefined;
    stopOnSignal(async () => {
      await Promise.all([server?.stop(), worker?.stop()]);
      await database.close();
    });
    return { url: config().APP_URL, setUpLink, embedded: !config().DATABASE_URL, worker: work };
  } catch (error) {
    await database.close();
    throw error;
  }
}
