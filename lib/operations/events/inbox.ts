import { SYSTEM } from '@/lib/access/actor';
import { db, type Inbox, query, sql } from '@/lib/db/client';
import { counters } from '@/lib/engine/counters';
import { fingerprint } from '@/lib/engine/idempotency';
import { log } from '@/lib/log';
import { publishEvents } from './publish';

const PAGE = 500;
const PAGE_BYTES = 8 * 1024 * 1024;

type Row = Pick<Inbox, 'subscriberId' | 'eventType' | 'payload'> & { id: string; key: string };

/** Its publisher's transaction has committed, so it is kept with the reason, and `reportRejections` tells the admins. */
async function reject({ id, subscriberId, eventType }: Row, message: string) {
  // It may quote a field's name, and PostgreSQL cannot store a NUL.
  const reason = message.replaceAll('\0', '\\u0000');
  const [rejected] = await query(sql`
    with rejected as (
      update hookwell.inbox set rejection = ${reason} where id = ${id}::bigint and rejection is null returning 1
    ),
    flagged as (
      update hookwell.install set rejections_untold = true where not rejections_untold and exists (select from rejected)
    )
    select * from rejected`);
  // Another worker took the same row.
  if (!rejected) return;
  counters().rejected++;
  log().warn({ subscriberId, eventType, reason }, 'An event from hookwell.publish() was rejected');
}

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
    const row = rows[index]!;
    if (result instanceof Error) await reject(row, result.message);
    else published.push(BigInt(row.id));
  }
  await db().inbox.deleteMany({ where: { id: { in: published } } });
  return true;
}
