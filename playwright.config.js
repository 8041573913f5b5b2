import { defineConfig } from '@playwright/test';
import { findProgram } from './scripts/programs.js';

export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '**/*.spec.ts',
  globalSetup: './tests/support/setup-playwright.ts',
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    launchOptions: { executablePath: findProgram('chromium') },
    screenshot: 'only-on-failure',
  },
});
