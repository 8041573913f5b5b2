import { config } from '@/lib/config';
import { sql, type Sql } from '@/lib/db/client';
import { KEY_LIFETIME } from '@/lib/engine/idempotency';
import { idFloor } from '@/lib/ids';
import { deletePage, PAGE } from './delete-page';
import { ago, DAY, HOUR, retentionOfAtLeast } from './periods';

/** What is old in each table that neither `sweepEvents` nor `pruneAccess` looks after. */
function oldRows(): [table: string, condition: Sql][] {
  const expired = ago(config().RETENTION);
  // The limits on alerts look back a day, and the longest chart a month.
  const alertMs = retentionOfAtLeast(2 * DAY);
  const chartMs = retentionOfAtLeast(31 * DAY);
  const auditMs = retentionOfAtLeast(365 * DAY);
  return [
    ['idempotency_key', sql`created_at < now() - ${KEY_LIFETIME}`],
    ['attempt_summary', sql`span = 'minute' and starts_at < ${ago(DAY)}`],
    ['attempt_summary', sql`span = 'hour' and starts_at < ${ago(chartMs)}`],
    [
      'notice',
      // Ids rise with time, so only the first rows can be old.
      sql`id = any(array(select id from hookwell.notice order by id limit ${2 * PAGE}))
        and created_at < ${ago(Math.min(config().RETENTION, DAY))} and alerted_at is not null and published_at is not null`,
    ],
    ['alert_item', sql`told_at < ${ago(alertMs)}`],
    ['mail', sql`id < ${idFloor('mail', Date.now() - alertMs)} and status <> 'pending'`],
    ['recovery', sql`status in ('finished', 'cancelled') and updated_at < ${expired}`],
    ['portal_token', sql`expires_at < now()`],
    ['inbox', sql`rejection is not null and created_at < ${expired}`],
    ['audit_entry', sql`id < ${idFloor('aud', Date.now() - auditMs)}`],
    ['api_key', sql`revoked_at < ${ago(auditMs)}`],
    [
      'endpoint',
      sql`deleted_at < ${ago(retentionOfAtLeast(HOUR))}
        -- Asked this way it is one probe of the index, whatever the statistics say.
        and t.id is distinct from (select min(endpoint_id) from hookwell.delivery where endpoint_id >= t.id)
        and not exists (select from hookwell.queue where endpoint_id = t.id)
        and not exists (select from hookwell.alert_item where subscriber_id = t.subscriber_id and endpoint_id = t.id)`,
    ],
    ['gate', sql`id <> subscriber_id and not exists (select from hookwell.endpoint where id = t.id)`],
  ];
}

export async function deleteOldRows() {
  let due = oldRows();
  // Only the tables with more to do are asked again, so that one backlog does not multiply the others' scans.
  for (let round = 0; round < 10 && due.length > 0; round++) {
    const more: typeof due = [];
    for (const rule of due) if (await deletePage(...rule)) more.push(rule);
    due = more;
  }
  return due.length > 0;
}
