import { type Query, sql } from '@/lib/db/client';

/**
 * Under their gates' locks, settles whose turn it is at each ordered endpoint, and gives those with a holder.
 * A holder keeps the line until it leaves the queue, even if an earlier event commits late. Recovered and scheduled
 * deliveries, and those from before the endpoint was ordered, join the back when due.
 */
export async function advanceLines(run: Query, endpointIds: string[]) {
  const gates = await run<{ id: string; held: boolean }>(sql`
    with joining as (
      select ctid, nextval('hookwell.line_position') as position from (
        select due.* from unnest(${endpointIds}::text[]) as endpoints(id),
          unnest('{live,recovery}'::hookwell.lane[]) as lanes(name), lateral (
            select ctid, lane, due_at, event_id from hookwell.queue
            where endpoint_id = endpoints.id and lane = lanes.name and lease is null and due_at <= now()
            order by due_at, event_id limit 2000 for update skip locked) due
        order by lane, due_at, event_id) sorted
    ),
    joined as (
      update hookwell.queue q set lane = 'line', position = j.position from joining j
      where q.ctid = any(array(select ctid from joining)) and q.ctid = j.ctid
      returning q.endpoint_id, q.event_id, q.position
    )
    update hookwell.gate g set holder_id = coalesce(
      (select event_id from hookwell.queue where event_id = g.holder_id and endpoint_id = g.id and (lane = 'line') is true),
      (select event_id from hookwell.queue where endpoint_id = g.id and position is not null order by position limit 1),
      (select event_id from joined where endpoint_id = g.id order by position limit 1))
    where id = any(${endpointIds})
    returning id, holder_id is not null as held`);
  return gates.flatMap(({ id, held }) => (held ? id : []));
}
