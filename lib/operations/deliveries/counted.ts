import { z } from 'zod';
import { query, sql } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { time } from '@/lib/operations/fields';
import type { ReachedFilter } from './reach-filter';

// A bulk action acts on what was counted. The count gives a `Counted`, which the action takes back.

const countedInput = z.strictObject({
  /** The moment of the count on the database's clock, which dates the deliveries' changes. */
  at: time,
  /** The same on the server's clock, which dates the events. */
  until: time,
  total: z.int().min(0),
});

export type Counted = { at: string; until: string; total: number };

async function presentMoment() {
  const [database] = await query<{ at: Date }>(sql`select clock_timestamp() + interval '1 millisecond' as at`);
  return { at: database!.at, until: new Date(Date.now() + 1), total: Infinity };
}

/**
 * Narrows the filter to what matched at an `earlier` count, or to what matches now, and counts that. Deliveries that
 * fail later stay out. If there are more than before all the same, as when an endpoint was enabled, it refuses.
 */
export async function countFixed<Counts extends { total: number }>(
  asked: ReachedFilter,
  count: (filter: ReachedFilter) => Promise<Counts>,
  earlier?: Counted,
) {
  const moment = earlier ? parse(countedInput, earlier) : await presentMoment();
  const [at, until] = [moment.at.toISOString(), moment.until.toISOString()];
  const filter = { ...asked, until: asked.until && asked.until < until ? asked.until : until, countedAt: at };
  const counts = await count(filter);
  if (counts.total > moment.total) {
    throw new HookwellError(
      'conflict',
      'More deliveries match than were counted, so nothing was done. Check the new count.',
    );
  }
  return { filter, counts, counted: { at, until, total: counts.total } satisfies Counted };
}
