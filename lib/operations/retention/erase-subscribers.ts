import { db, query, sql, type Sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { deletePage } from './delete-page';
import { ago, MINUTE } from './periods';

/** Well past the longest request, whose attempt is recorded even though its subscriber is gone. */
const SETTLE_MS = 5 * MINUTE;

/**
 * A table comes after those whose rows feed it. The order keeps each page on an index: with statistics from before
 * the erasing, the planner would expect to find rows anywhere, and read the whole table.
 */
function rowsOf(subscribers: string[], endpoints: string[]): [table: string, condition: Sql][] {
  const bySubscriber = sql`subscriber_id = any(${subscribers}) order by subscriber_id`;
  const byEndpoint = sql`endpoint_id = any(${endpoints}) order by endpoint_id`;
  return [
    ['inbox', bySubscriber],
    ['queue', sql`lease is null and ${byEndpoint}`],
    ['queue', sql`lease is not null and ${byEndpoint}`],
    ['event', bySubscriber],
    ['attempt', byEndpoint],
    ['delivery', byEndpoint],
    ['failure_count', bySubscriber],
    ['delivery_tally', bySubscriber],
    ['delivery_count', byEndpoint],
    ['attempt_tally', bySubscriber],
    ['attempt_summary', byEndpoint],
    ['recovery_count', byEndpoint],
    ['notice', bySubscriber],
    ['alert_item', bySubscriber],
    ['mail', bySubscriber],
    ['gate', bySubscriber],
  ];
}

/** People who are left with no role. Someone who is accepting an invitation holds the row's lock. */
async function deleteUnusedAccounts() {
  const unused = sql`admin_role is null and not exists (select from hookwell.membership where user_id = p.id)`;
  const locked = await query<{ id: string }>(
    sql`select id from hookwell.person p where ${unused} for update skip locked`,
  );
  await query(sql`delete from hookwell.person p where id = any(${locked.map(({ id }) => id)}) and ${unused}`);
}

/** Of the audit log, only who deleted which id stays. The subscriber's row takes its endpoints and recoveries along. */
async function finish(ids: string[]) {
  const ofThem = sql`subscriber_id = any(${ids})`;
  await query(sql`
    update hookwell.audit_entry set subscriber_id = null, detail = null
    where ${ofThem} and action = 'subscriber.deleted'`);
  if (await deletePage('audit_entry', ofThem, { wait: true })) return;
  await db().subscriber.deleteMany({ where: { id: { in: ids } } });
  await deleteUnusedAccounts();
}

async function erasePage() {
  const deleted = await query<{ id: string; settled: boolean; endpoints: string[] }>(sql`
    select id, deleted_at < ${ago(SETTLE_MS)} as settled,
      array(select id from hookwell.endpoint where subscriber_id = s.id) as endpoints
    from hookwell.subscriber s where deleted_at is not null order by deleted_at limit 200`);
  if (deleted.length === 0) return false;

  const ids = deleted.map(({ id }) => id);
  const endpointIds = deleted.flatMap(({ endpoints }) => endpoints);
  // Skipping a locked row would leave it behind for good.
  for (const rule of rowsOf(ids, endpointIds)) if (await deletePage(...rule, { wait: true })) return true;

  const settled = deleted.flatMap(({ id, settled }) => (settled ? id : []));
  if (settled.length > 0) await finish(settled);
  return settled.length > 0;
}

/** Erases a page of the deleted subscribers' data. Their own rows go last, once nothing more can arrive. */
export const eraseSubscribers = () => oneAtATime('erasing', erasePage);
