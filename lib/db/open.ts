import { config } from '@/lib/config';
import { seal, unseal } from '@/lib/encryption';
import { embeddedSocket } from './address';
import { startCheckpoints } from './checkpoints';
import { query, sql } from './client';
import { startEmbedded } from './embedded';
import { migrate } from './migrate';
import { closePools } from './pool';

/** The first start leaves a sealed text, so that a later one with a wrong key stops before it does harm. */
async function checkKey() {
  const [install] = await query<{ sealed: string }>(sql`
    update hookwell.install set key_check = coalesce(key_check, ${seal('hookwell')}) returning key_check as sealed`);
  unseal(install!.sealed);
}

/** Starts the embedded database if need be, migrates, and checks the key. */
export async function openDatabase() {
  const { DATABASE_URL, DATA_DIR } = config();
  const embedded = DATABASE_URL ? undefined : await startEmbedded(DATA_DIR);
  embeddedSocket().folder = embedded?.socketFolder;
  let stopCheckpoints: (() => void) | undefined;
  const close = async () => {
    stopCheckpoints?.();
    await closePools();
    await embedded?.stop();
  };
  try {
    const migrations = await migrate(DATABASE_URL);
    await checkKey();
    if (embedded) stopCheckpoints = startCheckpoints();
    return { migrations, close };
  } catch (error) {
    await close();
    throw error;
  }
}
