import { sql } from '@/lib/db/client';

export type Pause = 'install' | 'subscriber' | 'endpoint';

/** What keeps a recovery's deliveries from going out: a pause, or an ordered line whose first delivery awaits a retry. */
export type Hold = Pause | 'line';

/** The widest Pause of the endpoint `p`, or null. */
export const PAUSE = sql`case when (select paused from hookwell.install) then 'install'
  when (select paused from hookwell.subscriber where id = p.subscriber_id) then 'subscriber'
  when p.paused then 'endpoint' end`;

/** The Hold of the endpoint `p`, or null. */
export const HOLD = sql`coalesce(${PAUSE}, case when p.ordered and (
  select lease is null and due_at > now() from hookwell.queue
  where event_id = (select holder_id from hookwell.gate where id = p.id) and endpoint_id = p.id) then 'line' end)`;
