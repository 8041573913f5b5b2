import { query, sql } from '@/lib/db/client';
import { HookwellError } from '@/lib/errors';

const PATIENCE_MS = 5000;

/** Throws unless the database answers. A frozen one gives no error, so this has a deadline of its own. */
export async function checkHealth() {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => (timer = setTimeout(reject, PATIENCE_MS)));
  try {
    await Promise.race([query(sql`select from hookwell.install`), late]);
  } catch {
    throw new HookwellError('unavailable', 'The database is not answering.');
  } finally {
    clearTimeout(timer);
  }
}
