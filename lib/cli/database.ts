import { config } from '@/lib/config';
import { openDatabase } from '@/lib/db/open';
import { hasDatabase } from '@/lib/operations/doctor/check-database';

/** Runs `work` with the database open and migrated. Without `create`, a wrong folder is an error, not an empty install. */
export async function withDatabase<T>(work: (migrations: string[]) => Promise<T>, { create = false } = {}) {
  if (!create && !hasDatabase()) {
    throw new Error(`There is no embedded database in ${config().DATA_DIR}. Check DATA_DIR and DATABASE_URL.`);
  }
  const { migrations, close } = await openDatabase();
  try {
    return await work(migrations);
  } finally {
    await close();
  }
}
