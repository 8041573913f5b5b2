import { afterAll } from 'vitest';
import { openDatabase } from '@/lib/db/open';
import { createDatabase } from './postgres';

/** Lets a test file call operations directly, on a database of its own. Await it at the top of the file. */
export async function openInProcess(env: Record<string, string> = {}) {
  Object.assign(process.env, {
    DATABASE_URL: await createDatabase(),
    SECRET_KEY: 'a key that is only for these tests',
    APP_URL: 'https://hooks.example.com',
    LOG_LEVEL: 'silent',
    ...env,
  });
  const { close } = await openDatabase();
  afterAll(close);
}
