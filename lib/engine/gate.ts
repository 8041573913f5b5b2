import { type Query, sql, transactionAlone } from '@/lib/db/client';
import { rowsOf } from '@/lib/db/rows';
import type { EndpointSettings } from './settings';
import { advanceLines } from './sql/advance-lines';
import { type Ask, type Claimed, claimRows, HOLDER } from './sql/claim-rows';

// Tokens come at 94% of the rate, and 100 ms of them can be taken early. Any five seconds then stay under the ceiling
// even if the network delays some requests by 200 ms more than others.
const PACE = 0.94;
const BURST_MS = 100;

const spacingMs = (rate: number) => 1000 / (rate * PACE);

/** How many requests may go now, when the next one is due in `waitMs`. */
export const tokensAt = (rate: number, waitMs: number) =>
  Math.max(0, Math.floor((BURST_MS - Math.max(0, waitMs)) / spacingMs(rate)) + 1);

interface Throttle {
  id: string;
  rate: number;
}

/** An endpoint's own throttle and its subscriber's, where they are set. */
const throttlesOf = (endpoint: EndpointSettings): Throttle[] =>
  [endpoint, endpoint.subscriber].flatMap(({ id, throttleRate }) => (throttleRate ? { id, rate: throttleRate } : []));

/** Gives the milliseconds until each gate's next token. */
async function lockGates(run: Query, asks: Ask[]) {
  const gates = asks.flatMap(({ endpoint: { id, subscriber } }) =>
    [id, ...(subscriber.throttleRate ? [subscriber.id] : [])].map((id) => ({ id, subscriber: subscriber.id })),
  );
  const locked = await run<{ id: string; waitMs: number }>(sql`
    insert into hookwell.gate (id, subscriber_id)
    select * from ${rowsOf(gates, { id: 'text', subscriber: 'text' })} g order by id
    on conflict (id) do update set subscriber_id = excluded.subscriber_id
    returning id, (extract(epoch from next_at - clock_timestamp()) * 1000)::float8 as "waitMs"`);
  return new Map(locked.map(({ id, waitMs }) => [id, waitMs]));
}

function spendTokens(run: Query, spent: { id: string; ms: number }[]) {
  return run(sql`
    update hookwell.gate g set next_at = greatest(next_at, now()) + s.ms * interval '1 millisecond'
    from ${rowsOf(spent, { id: 'text', ms: 'float8' })} s where g.id = s.id`);
}

export interface ClaimedAtGates extends Claimed {
  /** The endpoints that are out of tokens, and for how long. */
  throttled: { endpoint: EndpointSettings; forMs: number }[];
  /** The ordered endpoints whose holder is being sent, or waits for a retry. */
  heldLines: string[];
}

/**
 * Claims for ordered and throttled endpoints, under row locks that all processes share.
 * Of a throttled subscriber, `asks` may hold one endpoint.
 */
export function claimAtGates(asks: Ask[], totalBytes: number): Promise<ClaimedAtGates> {
  return transactionAlone(async (run) => {
    const waits = await lockGates(run, asks);
    const allowed = asks.map((ask) => {
      const tokens = throttlesOf(ask.endpoint).map(({ id, rate }) => tokensAt(rate, waits.get(id)!));
      return { ...ask, requests: Math.min(ask.requests, ...tokens) };
    });
    const lines = asks.flatMap(({ endpoint }) => (endpoint.ordered ? endpoint.id : []));
    const held = new Set(lines.length > 0 ? await advanceLines(run, lines) : []);

    const open = allowed.filter(({ requests }) => requests > 0);
    const inLine = await claimRows(
      open.filter(({ endpoint }) => held.has(endpoint.id)),
      totalBytes,
      run,
      HOLDER,
    );
    const bytesLeft = inLine.jobs.reduce((left, { event }) => left - event.payload.length, totalBytes);
    const others = await claimRows(
      open.filter(({ endpoint }) => !endpoint.ordered),
      bytesLeft,
      run,
    );
    const jobs = [...inLine.jobs, ...others.jobs];
    const counts = new Map<string, number>();
    for (const { endpoint } of jobs) counts.set(endpoint.id, (counts.get(endpoint.id) ?? 0) + 1);

    const spent = [];
    const result: ClaimedAtGates = {
      jobs,
      withdrawn: [...inLine.withdrawn, ...others.withdrawn],
      throttled: [],
      heldLines: [],
    };
    for (const { endpoint, requests } of allowed) {
      const count = counts.get(endpoint.id) ?? 0;
      const costs = throttlesOf(endpoint).map(({ id, rate }) => ({ id, ms: count * spacingMs(rate) }));
      if (count > 0) spent.push(...costs);
      if (costs.length > 0 && count === requests) {
        const next = Math.max(...costs.map(({ id, ms }) => Math.max(0, waits.get(id)!) + ms));
        // The random part shares a subscriber's tokens among its endpoints.
        result.throttled.push({ endpoint, forMs: Math.max(1, next - BURST_MS * (0.5 + Math.random() / 2)) });
      } else if (count === 0 && held.has(endpoint.id)) result.heldLines.push(endpoint.id);
    }
    if (spent.length > 0) await spendTokens(run, spent);
    return result;
  });
}
