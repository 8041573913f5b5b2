import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { query, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { COUNTS, type FailureCounts, failureFilter, reachFailures, unresolvedSql } from './unresolved';

/** The unresolved deliveries that were tried or skipped, and how many subscribers and endpoints they belong to. */
export async function countFailures(actor: Actor, input: z.input<typeof failureFilter> = {}) {
  const filter = await reachFailures(actor, parse(failureFilter, input));
  const [counts] = await query<FailureCounts>(sql`select ${COUNTS} from ${unresolvedSql(filter)} u`);
  return counts!;
}
