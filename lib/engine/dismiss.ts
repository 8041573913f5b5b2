import { query, sql } from '@/lib/db/client';
import type { DeliveryKey } from './job';
import { keyRows } from './sql/lock-deliveries';

/** Marks failed and skipped deliveries as dealt with, and gives their number. They stay recoverable. */
export async function dismiss(keys: DeliveryKey[], note: string | null) {
  const dismissed = await query(sql`
    update hookwell.delivery set dismissed_at = now(), dismiss_note = ${note} where ctid = any(array(
      select d.ctid from ${keyRows(keys)}, lateral (
        select ctid from hookwell.delivery
        where event_id = k.event_id and endpoint_id = k.endpoint_id
          and (status in ('failed', 'skipped') and dismissed_at is null) is true
        for update) d))
    returning 1`);
  return dismissed.length;
}
