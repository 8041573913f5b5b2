import { isHookwellError } from '@/lib/errors';
import { IMPORTER } from '@/lib/operations/transfer/changed-here';
import { subscriberImporter } from '@/lib/operations/transfer/import-subscriber';
import { withDatabase } from '../database';
import { readJsonLines } from '../json-lines';
import { count, lineFailures, print } from '../output';

const MAX_LINE_MIB = 32;

export async function importFile(file: string, { dryRun = false, overwrite = false }) {
  const importLine = subscriberImporter(IMPORTER, { dryRun, overwrite });
  const failures = lineFailures();
  const totals = { created: 0, updated: 0, unchanged: 0, endpoints: 0, generatedSecrets: 0 };

  async function importAll() {
    for await (const read of readJsonLines(file, MAX_LINE_MIB)) {
      if ('problem' in read) {
        failures.add(read.line, read.problem);
        continue;
      }
      try {
        const { outcome, endpoints, generatedSecrets } = await importLine(read.value, read.line);
        totals[outcome]++;
        totals.endpoints += endpoints;
        totals.generatedSecrets += generatedSecrets;
      } catch (cause) {
        const { message } = cause as Error;
        if (!isHookwellError(cause)) throw new Error(`Stopped at line ${read.line}: ${message}`, { cause });
        failures.add(read.line, message);
      }
    }
  }
  await withDatabase(importAll, { create: true });

  const { created, updated, unchanged, endpoints, generatedSecrets } = totals;
  print(
    { dryRun, ...totals, failed: failures.list },
    dryRun && 'A dry run: nothing was changed. A real one would end like this.',
    `${count(created + updated + unchanged, 'subscriber')} with ${count(endpoints, 'endpoint')}: ` +
      `${created} created, ${updated} updated, ${unchanged} unchanged.`,
    generatedSecrets &&
      `${count(generatedSecrets, 'endpoint')} came without a secret and got a new one, which its receiver does not know yet.`,
    failures.list.length && `${count(failures.list.length, 'line')} failed. Fix the file and run it again.`,
  );
}
