import { query, sql } from '@/lib/db/client';
import { once } from '@/lib/once';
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

const PAGE = 2000;

/** How far each endpoint's pages have come. Dismissed rows stay in the index, and would be read again for each page. */
const cursors = once('dismissal cursors', () => new Map<string, { status: string; eventId: string }>());

/** Dismisses a page of a deleted endpoint's failures, which nothing can send again. Says whether more may be left. */
export async function dismissOfDeleted(endpointId: string) {
  const after = cursors().get(endpointId) ?? { status: 'failed', eventId: '' };
  const page = await query<DeliveryKey & { status: string }>(sql`
    select event_id as "eventId", endpoint_id as "endpointId", status from hookwell.delivery
    where endpoint_id = ${endpointId} and status <> 'delivered' and dismissed_at is null
      and (status, event_id) > (${after.status}::hookwell.delivery_status, ${after.eventId})
    order by status, event_id limit (select ${PAGE}::int)`);
  if (page.length > 0) await dismiss(page, 'The endpoint was deleted.');
  if (page.length === PAGE) cursors().set(endpointId, page.at(-1)!);
  else cursors().delete(endpointId);
  return page.length === PAGE;
}
