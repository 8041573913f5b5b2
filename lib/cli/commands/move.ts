import { config } from '@/lib/config';
import { moveDatabase } from '@/lib/db/move';
import { withDatabase } from '../database';
import { count, print } from '../output';

export async function move(target: string) {
  const url = target.trim();
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error('Expected a URL such as postgresql://user:password@host/db.');
  // The source is the embedded database, even if DATABASE_URL already names the target.
  process.env.DATABASE_URL = '';
  const { DATA_DIR, SECRET_KEY } = config();
  const tables = await withDatabase(() => moveDatabase(url, DATA_DIR));
  const rows = Object.values(tables).reduce((sum, each) => sum + each);
  const keyFile = SECRET_KEY ? null : `${DATA_DIR}/secret-key`;
  print(
    { rows, tables, keyFile },
    `Copied ${count(rows, 'row')}. Pending deliveries among them: ${tables.queue}.`,
    'Before the next start:',
    '  Set DATABASE_URL to this PostgreSQL.',
    keyFile
      ? `  Set SECRET_KEY to the text in ${keyFile}. No other key opens the copied secrets, so keep it safe.`
      : '  Keep SECRET_KEY as it is. No other key opens the copied secrets.',
    'The embedded database keeps its data, but no longer starts: it would send the pending deliveries too.',
  );
}
