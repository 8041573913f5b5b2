import { type Event, query, type Sql, sql } from '@/lib/db/client';
import { timeOfId } from '@/lib/ids';
import type { Bulk } from '@/lib/operations/paging';

type Stored = Omit<Event, 'payload'> & { payload: Uint8Array | null; expunged?: boolean };

/** `payload` is the source text. It is null once `expunged`, and in a list that was read without content. */
export function presentEvent({ payload, expunged = !payload, ...event }: Stored) {
  return {
    ...event,
    payload: payload && Buffer.from(payload).toString(),
    expunged,
    publishedAt: timeOfId(event.id),
  };
}

export type EventRow = ReturnType<typeof presentEvent>;

/** `rest` follows the word `where`, and is about `hookwell.event e`. */
export async function readEvents(rest: Sql, withContent: boolean) {
  const rows = await query<Stored>(sql`
    select id, subscriber_id as "subscriberId", uid, event_type as "eventType", content_type as "contentType",
      coalesce(channels, '{}') as channels, coalesce(tags, '{}') as tags, deliver_at as "deliverAt",
      cancelled_at as "cancelledAt", test, payload is null as expunged,
      ${withContent ? sql`payload` : sql`null`} as payload
    from hookwell.event e where ${rest}`);
  return rows.map(presentEvent);
}

export const payloadSize = (id: Sql) => sql`(select octet_length(payload) from hookwell.event where id = ${id})`;

/** The `bulk` of a page whose rows go through `withEvents` with content. */
export const PAYLOADS: Bulk<{ eventId: string }> = { keyOf: (row) => row.eventId, bytes: payloadSize };

/** Gives each row its `event`. A row whose event has just passed its retention is dropped. */
export async function withEvents<Row extends { eventId: string }>(rows: Row[], withContent: boolean) {
  const events = await readEvents(sql`e.id = any(${rows.map((row) => row.eventId)})`, withContent);
  const byId = new Map(events.map((event) => [event.id, event]));
  return rows.flatMap((row) => {
    const event = byId.get(row.eventId);
    return event ? { ...row, event } : [];
  });
}
