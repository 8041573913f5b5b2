import { expect, test } from 'vitest';
import { afterCommit, db, query, sql, transaction } from '@/lib/db/client';
import { isUnavailable } from '@/lib/db/errors';
import { pool } from '@/lib/db/pool';
import { openInProcess } from '../support/in-process';
import { query as queryApart } from '../support/postgres';

await openInProcess({ DATABASE_POOL_SIZE: '2' });

test.each([
  ['a Prisma call', () => db().eventType.count()],
  ['plain SQL', () => query(sql`select 1`)],
  ['the commit', () => {}],
])('a transaction whose connection dies before %s fails as an outage, and leaves nothing', async (_name, next) => {
  let committed = false;
  const error = await transaction(async () => {
    await db().rateLimit.create({ data: { key: 'half done', count: 1, expiresAt: new Date() } });
    await afterCommit(() => (committed = true));
    const [{ pid }] = await query(sql`select pg_backend_pid() as pid`);
    await queryApart(process.env.DATABASE_URL, 'select pg_terminate_backend($1, 60000)', [pid]);
    await next();
  }).catch((error) => error);

  expect(isUnavailable(error), String(error)).toBe(true);
  expect(committed).toBe(false);
  expect(await transaction(() => db().rateLimit.count())).toBe(0);
  await expect.poll(() => pool().totalCount - pool().idleCount).toBe(0);
});
