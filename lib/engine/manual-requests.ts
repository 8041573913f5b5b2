import { config } from '@/lib/config';
import { query, sql } from '@/lib/db/client';
import { log } from '@/lib/log';
import type { DeliveryKey } from './job';

// A resend or a test event holds no lease. Its row in `manual_request` tells other tabs and processes that it is in flight.

/** The time to record the attempt in, beyond the endpoint's timeout. */
const RECORDING_MS = 10_000;

/** Notes that a request is about to be made, for `sendNow` to end. False if one of this delivery is in flight already. */
export async function beginManualRequest({ endpointId, eventId }: DeliveryKey, test: boolean) {
  const begun = await query(sql`
    insert into hookwell.manual_request as m (endpoint_id, event_id, test, started_at, expires_at)
    select id, ${eventId}, ${test}, now(),
      now() + (coalesce(timeout_seconds * 1000, ${config().REQUEST_TIMEOUT}::float8) + ${RECORDING_MS}) * interval '1 millisecond'
    from hookwell.endpoint where id = ${endpointId}
    on conflict (endpoint_id, event_id) do update set started_at = excluded.started_at, expires_at = excluded.expires_at
      where m.expires_at <= now()
    returning event_id`);
  return begun.length > 0;
}

/** Also clears what a dead process left at this endpoint. It never throws, since a row that stays only expires. */
export async function endManualRequest({ endpointId, eventId }: DeliveryKey) {
  await query(sql`
    delete from hookwell.manual_request
    where endpoint_id = ${endpointId} and (event_id = ${eventId} or expires_at <= now())`).catch((err) =>
    log().warn({ err, endpointId }, 'The end of a manual request could not be noted'),
  );
}

/** When the request in flight began, if there is one: of this event or, without one, of any test event. */
export async function inFlightSince(endpointId: string, eventId?: string) {
  const [request] = await query<{ startedAt: Date }>(sql`
    select started_at as "startedAt" from hookwell.manual_request
    where endpoint_id = ${endpointId} and ${eventId ? sql`event_id = ${eventId}` : sql`test`} and expires_at > now()
    order by started_at desc limit 1`);
  return request?.startedAt ?? null;
}
