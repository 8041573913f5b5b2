// Next reloads the pages by itself. This rebuilds and restarts the server around it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { bundleServer, generateClient, lastChange } from './build.js';
import { installPackages } from './install.js';
import { inRoot, main } from './run.js';

function startServer(args) {
  const child = spawn(
    process.execPath,
    ['--enable-source-maps', inRoot('dist/hookwell.js'), 'start', '--dev', ...args],
    {
      stdio: 'inherit',
      env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
    },
  );
  const exited = once(child, 'exit');
  return async function stop() {
    child.kill();
    await exited;
  };
}

await main(import.meta.url, async (args) => {
  installPackages();
  let running = true;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (running = false));

  let stopServer;
  let seen;
  while (running) {
    const changed = lastChange(['lib', 'prisma', '.env']);
    if (changed !== seen) {
      seen = changed;
      try {
        await generateClient();
        seen = lastChange(['lib', 'prisma', '.env']);
        await bundleServer();
        await stopServer?.();
        stopServer = startServer(args);
      } catch (error) {
        console.error(`${error.message}\nWaiting for a change.`);
      }
    }
    await sleep(300);
  }
  await stopServer?.();
});
