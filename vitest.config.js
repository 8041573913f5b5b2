import { defineConfig } from 'vitest/config';
import { root } from './scripts/run.js';

// These need neither a database nor a build.
const standalone = ['tests/{signing,outbound,scripts}/**/*.test.ts'];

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
          exclude: [...standalone, 'tests/bench/**'],
          globalSetup: 'tests/support/setup-vitest.ts',
        },
      },
    ],
  },
});
