import { query, sql } from '@/lib/db/client';
import { hashToken } from '@/lib/encryption';
import { HookwellError } from '@/lib/errors';

// Keys are stored hashed: they hold whatever was typed as an address, which is sometimes a password.

/**
 * Counts one use of `key`, across all processes, and refuses once there were more than `max` within `perMs` of the
 * first. Call it before a transaction, not inside one, whose rollback would undo the count.
 */
export async function limit(key: string, max: number, perMs: number) {
  const [row] = await query<{ count: number; seconds: number }>(sql`
    insert into hookwell.rate_limit as old (key, count, expires_at)
    values (${hashToken(key)}, 1, now() + ${perMs}::float8 * interval '1 millisecond')
    on conflict (key) do update set
      count = case when old.expires_at <= now() then 1 else old.count + 1 end,
      expires_at = case when old.expires_at <= now() then excluded.expires_at else old.expires_at end
    returning count, ceil(extract(epoch from expires_at - now()))::int as seconds`);
  const { count, seconds } = row!;
  if (count <= max) return;
  const wait = seconds > 90 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`;
  throw new HookwellError('rate_limited', `Too many tries. Wait ${wait} and try again.`, {
    retryAfterSeconds: seconds,
  });
}

/** Takes back one use of each key, for limits that count only failures. */
export async function refund(keys: string[]) {
  await query(
    sql`update hookwell.rate_limit set count = greatest(count - 1, 0) where key = any(${keys.map(hashToken)})`,
  );
}
