import { pipeline, Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { query, sql } from '@/lib/db/client';
import type { DeliveryKey } from '@/lib/engine/job';
import type { DeliveryFilterInput } from './filter';
import { cursorOf } from './filter-sql';
import { limitSubscriber } from './limits';
import { plainFilter, type ReachedFilter, reachFilter } from './reach-filter';
import { readRows } from './rows';
import { attemptsOf } from './sent-to';

const COLUMNS = {
  publishedAt: 'published_at',
  subscriberId: 'subscriber_id',
  subscriberName: 'subscriber_name',
  endpointId: 'endpoint_id',
  endpointUrl: 'endpoint_url',
  eventId: 'event_id',
  eventUid: 'publisher_event_id',
  eventType: 'event_type',
  status: 'status',
  skipReason: 'skip_reason',
  attemptCount: 'attempts',
  cause: 'cause',
  statusCode: 'status_code',
  response: 'last_response',
  nextAttemptAt: 'next_attempt_at',
  dismissedAt: 'dismissed_at',
  dismissNote: 'dismiss_note',
};

/** A row has at most some 8 KB, so that a page stays within PAGE_BYTES. */
const PAGE = 250;

async function lastResponses(keys: DeliveryKey[]) {
  const rows = await query<DeliveryKey & { response: string | null }>(sql`
    select distinct on (event_id, endpoint_id) event_id as "eventId", endpoint_id as "endpointId", response
    from hookwell.attempt where ${attemptsOf(keys)}
    order by event_id, endpoint_id, id desc`);
  return new Map(rows.map((row) => [cursorOf(row), row.response]));
}

async function* records(filter: ReachedFilter) {
  for (let cursor: string | undefined; ;) {
    const rows = await readRows(filter, { cursor, descending: true, take: PAGE });
    if (rows.length === 0) return;
    const responses = await lastResponses(rows);
    for (const row of rows) yield { ...row, response: responses.get(cursorOf(row)) };
    cursor = cursorOf(rows.at(-1)!);
  }
}

/** The matching deliveries as CSV, newest first. A page is read only when the reader wants more. */
export async function exportDeliveries(actor: Actor, input: DeliveryFilterInput) {
  const filter = await reachFilter(actor, 'read', input);
  await limitSubscriber(actor, 'export', filter.subscriber);
  await audit(actor, 'delivery.exported', { subscriberId: filter.subscriber, detail: { filter: plainFilter(filter) } });
  const csv = stringify({
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    // A lone carriage return, or a semicolon in some locales, would otherwise start a cell of its own.
    quoted_match: /[\r\n\t;]/,
    cast: { date: (date) => date.toISOString() },
  });
  // A failure destroys `csv`, which breaks off the download; the callback has nothing to add.
  return Readable.toWeb(pipeline(records(filter), csv, () => {})) as ReadableStream<Uint8Array>;
}
