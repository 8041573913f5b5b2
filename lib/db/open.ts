import { config } from '@/lib/config';
import { seal, unseal } from '@/lib/encryption';
import { query, sql } from './client';
import { startEmbedded } from './embedded';
import { migrate } from './migrate';
import { embeddedSocket, pool } from './pool';

/** The first start leaves a sealed text, so that a later one with a wrong key stops before it does harm. */
async function checkKey() {
  const [install] = await query<{ sealed: string }>(sql`
    update hookwell.install set key_check = coalesce(key_check, ${seal('hookwell')}) returning key_check as sealed`);
  unseal(install!.sealed);
}

async function connect() {
  try {
    return await pool().connect();
  } catch (cause) {
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot connect to the database in DATABASE_URL: ${message || code}`, { cause });
  }
}

/** Starts the embedded database if need be, migrates, and checks the key. */
export async function openDatabase() {
  const embedded = config().DATABASE_URL ? undefined : await startEmbedded(config().DATA_DIR);
  embeddedSocket().folder = embedded?.socketFolder;
  const close = async () => {
    await pool().end();
    await embedded?.stop();
  };
  try {
    const connection = await connect();
    const migrations = await migrate(connection).finally(() => connection.release());
    await checkKey();
    return { migrations, close };
  } catch (error) {
    await close();
    throw error;
  }
}
