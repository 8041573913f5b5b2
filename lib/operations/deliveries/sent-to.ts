import { query, sql } from '@/lib/db/client';
import type { DeliveryKey } from '@/lib/engine/job';
import { cursorOf } from './filter-sql';

/** An attempt's URL as its endpoint had it. Twilio's scheme appends a hash of the body to each request's. */
export const endpointUrlOf = ({ url }: { url: string }) => url.replace(/[?&]bodySHA256=[0-9a-f]{64}$/, '');

/** A condition on `hookwell.attempt`. It can only use the index by event, however long an endpoint's log is. */
export const attemptsOf = (keys: DeliveryKey[]) =>
  sql`event_id = any(${keys.map((key) => key.eventId)}) and event_id || '.' || endpoint_id = any(${keys.map(cursorOf)})`;

/** Where each delivery went, by its cursor: the URL that last took it, or else the one that was last tried. */
export async function sentTo(keys: DeliveryKey[]) {
  if (keys.length === 0) return new Map<string, string>();
  const rows = await query<DeliveryKey & { url: string }>(sql`
    select distinct on (event_id, endpoint_id) event_id as "eventId", endpoint_id as "endpointId", url
    from hookwell.attempt where ${attemptsOf(keys)}
    order by event_id, endpoint_id, cause is null desc, id desc`);
  return new Map(rows.map((row) => [cursorOf(row), endpointUrlOf(row)]));
}
