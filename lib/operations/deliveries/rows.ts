import { type SkipReason, sql } from '@/lib/db/client';
import type { DeliveryKey } from '@/lib/engine/job';
import { timeOfId } from '@/lib/ids';
import type { Seek } from '@/lib/operations/paging';
import { recoverableUntil } from '@/lib/operations/retention/periods';
import type { Cause } from '@/lib/outbound/causes';
import { direction } from './conditions';
import type { Status } from './filter-params';
import { cursorOf, deliveriesSql, sliceQuery } from './filter-sql';
import type { ReachedFilter } from './reach-filter';
import { sentTo } from './sent-to';

interface Stored extends DeliveryKey {
  subscriberId: string;
  subscriberName: string;
  /** The endpoint's URL now, where a further attempt would go. */
  currentUrl: string;
  endpointState: 'enabled' | 'paused' | 'disabled' | 'deleted';
  eventType: string;
  /** The publisher's `eventId`. */
  eventUid: string | null;
  status: Status;
  skipReason: SkipReason | null;
  attemptCount: number;
  cause: Cause | null;
  statusCode: number | null;
  test: boolean;
  dismissedAt: Date | null;
  dismissNote: string | null;
  updatedAt: Date;
  nextAttemptAt: Date | null;
  sending: boolean;
  /** Due already, and waiting for room, a throttle or its place in line. */
  overdue: boolean;
  /** Whether later events to its ordered endpoint wait for it. */
  holdsLine: boolean;
}

export type DeliveryRow = Awaited<ReturnType<typeof readRows>>[number];

/** One page of deliveries. The page is chosen first, so that only its rows are joined. */
export async function readRows(filter: ReachedFilter, seek: Seek) {
  const rows = await sliceQuery<Stored>(
    filter,
    sql`
    select d.event_id as "eventId", d.endpoint_id as "endpointId", d.subscriber_id as "subscriberId",
      s.name as "subscriberName", p.url as "currentUrl",
      case when p.deleted_at is not null then 'deleted' when p.disabled_reason is not null then 'disabled'
        when p.paused or s.paused or (select paused from hookwell.install) then 'paused' else 'enabled'
      end as "endpointState",
      d.event_type as "eventType", (select uid from hookwell.event where id = d.event_id) as "eventUid",
      d.status, d.skip_reason as "skipReason", d.attempt_count as "attemptCount", d.cause,
      d.status_code as "statusCode", d.test, d.dismissed_at as "dismissedAt", d.dismiss_note as "dismissNote",
      d.updated_at as "updatedAt", case when q.lease is null then q.due_at end as "nextAttemptAt",
      q.lease is not null as sending, coalesce(q.due_at <= now(), false) as overdue,
      p.ordered and q.event_id is not null
        and exists (select from hookwell.gate where id = d.endpoint_id and holder_id = d.event_id) as "holdsLine"
    from ${deliveriesSql(filter, seek)} d
    join hookwell.endpoint p on p.id = d.endpoint_id
    join hookwell.subscriber s on s.id = d.subscriber_id
    left join lateral (select * from hookwell.queue where event_id = d.event_id and endpoint_id = d.endpoint_id limit 1) q on true
    order by d.event_id ${direction(seek)}, d.endpoint_id ${direction(seek)}`,
  );
  const urls = await sentTo(rows.filter((row) => row.attemptCount > 0));
  return rows.map((row) => ({
    ...row,
    endpointUrl: urls.get(cursorOf(row)) ?? row.currentUrl,
    publishedAt: timeOfId(row.eventId),
    keptUntil: recoverableUntil(row.eventId, row.updatedAt),
  }));
}
