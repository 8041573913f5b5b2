// npm runs this when it installs a clone or a git URL and before it packs, so that the package always arrives built.

import { existsSync } from 'node:fs';
import { build } from './build.js';
import { inRoot, main } from './run.js';
import { prepare } from './start.js';

await main(import.meta.url, async () => {
  const command = process.env.npm_command;
  // `npx hookwell` in a clone runs this too. A build then would replace the pages under a running server.
  if (command === 'exec') return;
  if (command === 'pack' || command === 'publish') return prepare();
  // `npm ci --omit=dev` brings no tools to build with.
  if (existsSync(inRoot('node_modules/esbuild'))) await build();
});
