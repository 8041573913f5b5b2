import { SYSTEM } from '@/lib/access/actor';
import { db, type Inbox, query, sql } from '@/lib/db/client';
import { fingerprint } from '@/lib/engine/idempotency';
import { publishEvents } from './publish';

const PAGE = 500;
const PAGE_BYTES = 8 * 1024 * 1024;

type Row = Pick<Inbox, 'subscriberId' | 'eventType' | 'payload'> & { id: string; key: string };

/** Feeds what `hookwell.publish()` wrote to the ordinary publish. Says whether it found anything. */
export async function publishInbox() {
  const rows = await query<Row>(sql`
    select id, subscriber_id as "subscriberId", event_type as "eventType", payload, concat('inbox ', id, created_at) as key
    from (
      select *, sum(octet_length(payload)) over (order by id) as bytes
      from (select * from hookwell.inbox where rejection is null order by id limit ${PAGE}) page) sized
    where bytes <= ${PAGE_BYTES} order by sized.id`);
  if (rows.length === 0) return false;

  // The key makes it harmless for two workers to take the same rows, or for one to die before it deletes them.
  const results = await publishEvents(
    SYSTEM,
    rows.map(({ subscriberId, eventType, payload, key }) => ({
      subscriber: subscriberId,
      input: { eventType, payload },
      idempotency: { key: fingerprint(key), fingerprint: fingerprint(key) },
    })),
  );
  const published: bigint[] = [];
  for (const [index, result] of results.entries()) {
    const id = BigInt(rows[index]!.id);
    if (result instanceof Error) await db().inbox.updateMany({ where: { id }, data: { rejection: result.message } });
    else published.push(id);
  }
  await db().inbox.deleteMany({ where: { id: { in: published } } });
  return true;
}
