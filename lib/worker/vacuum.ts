import { config } from '@/lib/config';
import { maintain, sql } from '@/lib/db/client';
import { counters } from '@/lib/engine/counters';

const last = { queue: 0, all: 0, allAt: Date.now() };

/**
 * Autovacuum comes once a minute at best, and a busy queue holds little but dead rows long before that.
 * The embedded database has no autovacuum at all.
 */
export async function vacuum() {
  const { accepted, delivered, failedAttempts } = counters();
  const rows = accepted + delivered + failedAttempts;
  if (!config().DATABASE_URL && (rows > last.all * 1.5 + 2000 || Date.now() - last.allAt > 3_600_000)) {
    Object.assign(last, { queue: rows, all: rows, allAt: Date.now() });
    await maintain(sql`vacuum (analyze)`);
  } else if (rows - last.queue > 10_000) {
    last.queue = rows;
    // Truncating would lock out publishers.
    await maintain(sql`
      vacuum (skip_locked, truncate false) hookwell.queue, hookwell.attempt_tally, hookwell.delivery_tally,
        hookwell.failure_count, hookwell.gate`);
  }
}
