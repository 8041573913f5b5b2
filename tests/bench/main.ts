import { cpus } from 'node:os';
import { costlyRules } from './costly-rules';
import { failingDatabase } from './failing-database';
import { greedyTenant } from './greedy-tenant';
import { largeLog } from './large-log';
import { outage } from './outage';
import { stumbling } from './stumbling';
import { WORKLOADS } from './workloads';

const all = {
  ...WORKLOADS,
  outage,
  'large-log': largeLog,
  stumbling,
  'greedy-tenant': greedyTenant,
  'costly-rules': costlyRules,
  'failing-database': failingDatabase,
};
const asked = process.argv.slice(2);
const names =
  asked[0] === 'all' ? Object.keys(all) : asked.length ? asked : ['single', 'fanout', 'batch', 'latency', 'noisy'];

if (names.some((name) => !(name in all))) {
  console.error(`Usage: npm run bench -- [all | WORKLOAD...]\nWorkloads: ${Object.keys(all).join(', ')}`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${cpus().length} ${process.arch} cores. Rates are deliveries a second; times are in ms.`,
);
for (const name of names) {
  console.log(`\n${name}`);
  const rows = await all[name]();
  if (rows.bullmq) {
    const best = Math.max(rows.bullmq.perSecond, rows.graphile.perSecond);
    rows.hookwell['times the best peer'] = Number((rows.hookwell.perSecond / best).toFixed(2));
  }
  console.table(rows);
}
