import { Prisma, query, type Sql, sql } from '@/lib/db/client';
import type { DeliveryKey } from '../job';

const TABLES = [sql`hookwell.queue`, sql`hookwell.delivery`];
const MAX_TRIES = 50;

/** The keys as the rows `k`, in the order of locking. */
export const keyRows = (keys: DeliveryKey[]) => sql`
  (select distinct event_id collate "C", endpoint_id collate "C"
    from unnest(${keys.map((key) => key.eventId)}::text[], ${keys.map((key) => key.endpointId)}::text[]) u(event_id, endpoint_id)
    order by 1, 2) k`;

const rowOfKey = (table: Sql, lock = Prisma.empty) =>
  sql`(select true from ${table} where event_id = k.event_id and endpoint_id = k.endpoint_id ${lock})`;

const waitFor = (table: Sql, keys: DeliveryKey[]) =>
  query(sql`select count(${rowOfKey(table, sql`for update`)}) from ${keyRows(keys)}`);

/** Locks rows without waiting, up to the first that another transaction holds, and gives that one. */
async function lockUntilBusy(keys: DeliveryKey[]) {
  for (const table of TABLES) {
    const [key] = await query<DeliveryKey>(sql`
      select event_id as "eventId", endpoint_id as "endpointId" from ${keyRows(keys)}
      where ${rowOfKey(table)} and ${rowOfKey(table, sql`for update skip locked`)} is null limit 1`);
    if (key) return { table, key };
  }
}

/**
 * Locks the deliveries' rows until the surrounding transaction ends, so that its next statement sees their last results.
 * Recording locks rows outcome by outcome, in an order that nobody else can follow. So as not to deadlock with it,
 * this lets go of all its rows before it waits for one.
 */
export async function lockDeliveries(keys: DeliveryKey[]) {
  await query(sql`savepoint unlocked`);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const busy = await lockUntilBusy(keys);
    if (!busy) return;
    await query(sql`rollback to unlocked`);
    await waitFor(busy.table, [busy.key]);
  }
  // Rows that are never all free at once are taken as they come.
  for (const table of TABLES) await waitFor(table, keys);
}
