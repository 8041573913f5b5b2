import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { SYSTEM } from '@/lib/access/actor';
import { exportSubscribers } from '@/lib/operations/transfer/export-subscribers';
import { hasMask } from '@/lib/operations/transfer/records';
import { withDatabase } from '../database';
import { count, print, warn } from '../output';

/** Only its owner can read it, also if it existed before. */
async function privateFile(file: string) {
  const handle = await open(file, 'w', 0o600);
  if ((await handle.stat()).isFile()) await handle.chmod(0o600);
  return handle.createWriteStream();
}

export async function exportFile(file: string, { withCredentials = false }) {
  const totals = { subscribers: 0, endpoints: 0, maskedEndpoints: 0 };
  async function* lines() {
    for await (const record of exportSubscribers(SYSTEM, { withCredentials })) {
      totals.subscribers++;
      totals.endpoints += record.endpoints.length;
      totals.maskedEndpoints += record.endpoints.filter(hasMask).length;
      yield `${JSON.stringify(record)}\n`;
    }
  }
  await withDatabase(async () => pipeline(lines, file === '-' ? process.stdout : await privateFile(file)));

  const { subscribers, endpoints, maskedEndpoints } = totals;
  const summary = [
    `Exported ${count(subscribers, 'subscriber')} with ${count(endpoints, 'endpoint')}, signing secrets included.`,
  ];
  if (maskedEndpoints) {
    summary.push(
      `The header values, Basic auth or private keys of ${count(maskedEndpoints, 'endpoint')} are masked. ` +
        'Another install needs them: add --with-credentials.',
    );
  }
  if (file === '-') warn(summary.join('\n'));
  else print({ file, ...totals }, ...summary);
}
