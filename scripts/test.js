// Usage: node scripts/test.js [--slow]
import { build, generateClient } from './build.js';
import { installPackages } from './install.js';
import { installPrograms } from './programs.js';
import { main, run } from './run.js';

await main(import.meta.url, async (args) => {
  installPackages();
  installPrograms();
  if (args.includes('--slow')) {
    await build();
    return run('vitest', ['run', '--project=slow']);
  }
  await generateClient();
  run('prettier', ['--check', '.']);
  run('eslint', ['--max-warnings=0', '.']);
  // Writes next-env.d.ts and the routes' types, which tsc needs.
  run('next', ['typegen'], { NEXT_TELEMETRY_DISABLED: '1' });
  run('tsc', []);
  await build();
  run('vitest', ['run', '--project=!slow']);
  run('playwright', ['test']);
});
