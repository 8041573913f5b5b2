import { expect, onTestFinished, test, vi } from 'vitest';
import { afterCommit, db, query, queryAlone, sql, transaction, transactionAlone } from '@/lib/db/client';
import { isUnavailable, whyUnavailable } from '@/lib/db/errors';
import { pool } from '@/lib/db/pool';
import { openInProcess } from '../support/in-process';
import { holdOpen, query as queryApart } from '../support/postgres';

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

test('a transaction that waits for minutes, as on a lock, is still all or nothing', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const slow = transaction(async () => {
    await vi.advanceTimersByTimeAsync(600_000);
    await query(sql`insert into hookwell.rate_limit (key, count, expires_at) values ('late', 1, now())`);
    throw new Error('Undo it');
  });
  await expect(slow).rejects.toThrow();
  expect(await db().rateLimit.count()).toBe(0);
});

test('the server itself limits every statement, whichever way it is made', async () => {
  const limits = sql`select current_setting('statement_timeout') as statement, current_setting('lock_timeout') as lock`;
  const [shared, engine] = ['5s', '3s'].map((lock) => [{ statement: '20s', lock }]);
  expect(await query(limits)).toEqual(shared);
  expect(await db().$queryRaw(limits)).toEqual(shared);
  expect(await transaction(() => query(limits))).toEqual(shared);
  expect(await db().$transaction([db().$queryRaw(limits)])).toEqual([shared]);
  expect(await queryAlone(limits)).toEqual(engine);
  expect(await transactionAlone((run) => run(limits))).toEqual(engine);
});

test.each([
  ['a Prisma call', () => db().rateLimit.count()],
  ['a transaction', () => transaction(() => db().rateLimit.count())],
])('%s that cannot get its lock fails with that cause', async (_name, work) => {
  onTestFinished(await holdOpen(process.env.DATABASE_URL, 'lock table hookwell.rate_limit'));
  expect(whyUnavailable(await work().catch((error) => error))).toBe('Another session holds a lock in the database.');
});

test('a socket’s error is an outage, and a mistake in the code is none', () => {
  const withCode = (code) => Object.assign(new Error(), { code });
  expect(['ECONNREFUSED', 'EAI_AGAIN', 'ERR_INVALID_URL'].map(withCode).map(isUnavailable)).toEqual([
    true,
    true,
    false,
  ]);
});
