import { config } from '@/lib/config';
import { start } from '@/lib/server/start';
import { print } from '../output';

export async function startAll({ dev }: { dev?: boolean }) {
  const started = await start({ dev });
  print(
    started,
    started.embedded && `Using the embedded database in ${config().DATA_DIR}`,
    started.setUpLink && `Create the first admin: ${started.setUpLink}`,
    `Hookwell is running at ${started.url}`,
  );
}

export async function startWorker() {
  const { embedded, worker } = await start({ serve: false, work: true });
  print(
    { embedded, worker },
    embedded && `Using the embedded database in ${config().DATA_DIR}, which no server can share`,
    'The Hookwell worker is running',
  );
}
