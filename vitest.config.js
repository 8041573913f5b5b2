import { defineConfig } from 'vitest/config';
import { root } from './scripts/run.js';

// These need neither a database nor a build.
const standalone = ['tests/{signing,outbound,scripts}/**/*.test.ts'];

// These wait out real deadlines, or build an earlier release. `npm run test:all` runs them.
const slow = ['tests/{faults,upgrade}/**/*.test.ts'];
const globalSetup = 'tests/support/setup-vitest.ts';

export default defineConfig({
  resolve: { alias: { '@/': root } },
  test: {
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    projects: [
      { extends: true, test: { name: 'standalone', include: standalone } },
      {
        extends: true,
        test: {
          name: 'server',
          include: ['tests/**/*.test.ts'],
          exclude: [...standalone, ...slow, 'tests/bench/**'],
          globalSetup,
        },
      },
      { extends: true, test: { name: 'slow', include: slow, globalSetup } },
    ],
  },
});
