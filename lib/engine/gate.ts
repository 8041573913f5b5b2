import { query, sql, transaction } from '@/lib/db/client';
import { type Ask, type Claimed, claimRows, onlyEvent } from './sql/claim-rows';

// Tokens come at 94% of the rate, and 100 ms of them can be taken early. Any five seconds then stay under the ceiling
// even if the network delays some requests by 200 ms more than others.
const PACE = 0.94;
const BURST_MS = 100;

const spacingMs = (rate: number) => 1000 / (rate * PACE);

/** How many requests may go now, when the next one is due in `waitMs`. */
export const tokensAt = (rate: number, waitMs: number) =>
  Math.max(0, Math.floor((BURST_MS - Math.max(0, waitMs)) / spacingMs(rate)) + 1);

interface Gate {
  id: string;
  holderId: string | null;
  waitMs: number;
}

/** The event whose turn it is. It keeps the line until it leaves the queue, even if an earlier one commits late. */
async function holderOf(endpointId: string, former: string | null) {
  const [holder] = await query<{ eventId: string }>(sql`
    select event_id as "eventId" from (
      (select event_id, 1 as rank from hookwell.queue
        where event_id = ${former} and endpoint_id = ${endpointId} and lane = 'line')
      union all
      (select event_id, 2 from hookwell.queue where endpoint_id = ${endpointId} and position is not null
        order by position limit 1)) candidates
    order by rank limit 1`);
  return holder?.eventId ?? null;
}

/** Recovered and scheduled deliveries, and those from before the endpoint was ordered, join the back when due. */
function joinLine(endpointId: string) {
  return query(sql`
    with joining as (
      select ctid, nextval('hookwell.line_position') as position from (
        select due.* from unnest('{live,recovery}'::hookwell.lane[]) as lanes(name), lateral (
          select ctid, due_at, event_id from hookwell.queue
          where endpoint_id = ${endpointId} and lane = lanes.name and lease is null and due_at <= now()
          order by due_at, event_id limit 2000 for update skip locked) due
        order by lanes.name, due_at, event_id) sorted
    )
    update hookwell.queue q set lane = 'line', position = j.position from joining j
    where q.ctid = any(array(select ctid from joining)) and q.ctid = j.ctid
    returning 1`);
}

/** Claims for an ordered or throttled endpoint, under a row lock that all processes share. */
export function claimAtGate(
  ask: Ask,
  totalBytes: number,
): Promise<Claimed & { throttledForMs?: number; lineHeld?: boolean }> {
  const { id, ordered, throttleRate, subscriber } = ask.endpoint;
  const rates = new Map([[id, throttleRate]]);
  if (subscriber.throttleRate) rates.set(subscriber.id, subscriber.throttleRate);

  return transaction(async () => {
    const gates = await query<Gate>(sql`
      insert into hookwell.gate (id, subscriber_id)
      select id, ${subscriber.id} from unnest(${[...rates.keys()]}::text[]) id order by id
      on conflict (id) do update set subscriber_id = excluded.subscriber_id
      returning id, holder_id as "holderId", (extract(epoch from next_at - clock_timestamp()) * 1000)::float8 as "waitMs"`);
    const throttles = gates.flatMap((gate) => (rates.get(gate.id) ? { ...gate, rate: rates.get(gate.id)! } : []));
    const requests = Math.min(ask.requests, ...throttles.map(({ rate, waitMs }) => tokensAt(rate, waitMs)));

    let claimed: Claimed = { jobs: [], withdrawn: [] };
    let holderId: string | null = null;
    if (ordered) {
      holderId = await holderOf(id, gates.find((gate) => gate.id === id)!.holderId);
      if ((await joinLine(id)).length > 0) holderId ??= await holderOf(id, null);
      if (holderId && requests > 0) claimed = await claimRows([ask], totalBytes, onlyEvent(holderId));
    } else if (requests > 0) {
      claimed = await claimRows([{ ...ask, requests }], totalBytes);
    }

    const spent = gates.map((gate) => (rates.get(gate.id) ? claimed.jobs.length * spacingMs(rates.get(gate.id)!) : 0));
    await query(sql`
      update hookwell.gate g set holder_id = case when g.id = ${id} then ${holderId} end,
        next_at = greatest(next_at, now()) + s.ms * interval '1 millisecond'
      from unnest(${gates.map((gate) => gate.id)}::text[], ${spent}::float8[]) s(id, ms) where g.id = s.id`);

    if (throttles.length === 0 || claimed.jobs.length < requests) {
      return { ...claimed, lineHeld: holderId !== null && claimed.jobs.length === 0 };
    }
    const next = Math.max(...throttles.map(({ rate, waitMs }) => Math.max(0, waitMs) + requests * spacingMs(rate)));
    // The random part shares a subscriber's tokens among its endpoints.
    return { ...claimed, throttledForMs: Math.max(1, next - BURST_MS * (0.5 + Math.random() / 2)) };
  });
}
