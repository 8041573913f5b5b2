import { randomBytes } from 'node:crypto';
import { sql, transactionAlone } from '@/lib/db/client';
import { newId, SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';

/**
 * Fails where a publish would. It takes a publish's locks and, with `write`, commits an event that it has deleted
 * again, which needs room on the disk and any synchronous replica.
 */
export function tryStoring(write: boolean) {
  const id = newId('msg');
  return transactionAlone(async (run) => {
    await run(sql`
      lock table hookwell.event, hookwell.queue, hookwell.idempotency_key in row exclusive mode;
      lock table hookwell.subscriber, hookwell.endpoint, hookwell.install in access share mode`);
    await run(sql`
      insert into hookwell.event (id, subscriber_id, event_type, payload)
      select ${id}, ${SYSTEM_SUBSCRIBER_ID}, 'health', ${randomBytes(1024)} where ${write}`);
    await run(sql`delete from hookwell.event where id = ${id}`);
  });
}
