import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { type EndpointRef, reachEndpoint, reachSubscriber } from '@/lib/access/reach';
import { db, query, sql } from '@/lib/db/client';
import { SUM_OF_SLICES } from '@/lib/engine/duration-slices';
import { foldTallies } from '@/lib/engine/summaries';
import { parse } from '@/lib/errors';
import { RANGE_NAMES, windowOf } from './ranges';
import { type Band, responseTimes, sumOf } from './response-times';
import { barOf, within } from './summary-sql';

export const statsInput = z.object({ range: z.enum(RANGE_NAMES).default('day') });

/** An endpoint, a subscriber, or with neither the whole install. */
export type StatsScope = EndpointRef | { subscriber?: string };

async function summaryKeys(actor: Actor, scope: StatsScope) {
  if ('endpoint' in scope) return [(await reachEndpoint(actor, 'read', scope)).id];
  if (scope.subscriber === undefined) {
    authorize(actor, 'readAll');
    return [''];
  }
  const { id: subscriberId } = await reachSubscriber(actor, 'read', scope.subscriber);
  return (await db().endpoint.findMany({ where: { subscriberId }, select: { id: true } })).map(({ id }) => id);
}

type Row = Band & { bar: number; succeeded: number; failed: number };

const totalsOf = (rows: Row[]) => ({
  succeeded: sumOf(rows, 'succeeded'),
  failed: sumOf(rows, 'failed'),
  responseTimes: responseTimes(rows),
});

/** Attempts and their response times over a range, in total and bar by bar. It never reads the log. */
export async function getStats(actor: Actor, scope: StatsScope, input: z.input<typeof statsInput> = {}) {
  const keys = await summaryKeys(actor, scope);
  const { range } = parse(statsInput, input);
  await foldTallies();
  const window = windowOf(range);
  const rows = await query<Row>(sql`
    select ${barOf(window)} as bar, band, sum(succeeded)::float8 as succeeded, sum(failed)::float8 as failed,
      sum(succeeded + failed)::float8 as count, sum(duration_ms)::float8 as "durationMs",
      min(fastest_ms) as "fastestMs", max(slowest_ms) as "slowestMs", ${SUM_OF_SLICES} as slices
    from hookwell.attempt_summary where endpoint_id = any(${keys}) and ${within(window)} group by 1, 2`);
  const bars = window.times.map((startsAt, bar) => ({ startsAt, ...totalsOf(rows.filter((row) => row.bar === bar)) }));
  return { range, stepMs: window.stepMs, ...totalsOf(rows), bars };
}

export type AttemptStats = Awaited<ReturnType<typeof getStats>>;
