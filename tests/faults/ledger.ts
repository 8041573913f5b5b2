import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { range, scene } from '../support/scene';
import { until } from '../support/until';

/** A small seeded generator, so that a run can be repeated. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/**
 * Publishes steadily through `servers` as a careful backend would: until it gets a 202, with one idempotency key.
 * It notes every 202, and what the receivers got.
 */
export async function startLedger(servers, { perSecond, random }) {
  const accepted = new Map();
  const arrivals = new Map();
  const refusals = [];
  const bodyOf = (n) => `{"n": ${n}, "fee": 1.50}`;

  // The pause keeps requests in flight, for the faults to hit.
  const receive = (name) => async (request) => {
    const key = `${request.headers['webhook-id']} ${name}`;
    arrivals.set(key, [...(arrivals.get(key) ?? []), { at: request.at, body: String(request.body) }]);
    await sleep(random() * 60);
    return 200;
  };
  const subscribers = [];
  for (const _ of range(4)) {
    const subscriber = await scene(servers[0], receive('first'));
    await subscriber.addEndpoint(receive('second'));
    subscribers.push(subscriber.app);
  }

  async function publish(n) {
    for (;;) {
      const { url, apiKey } = servers[Math.floor(random() * servers.length)];
      try {
        const response = await fetch(`${url}/api/v1/app/${subscribers[n % subscribers.length]}/msg`, {
          method: 'POST',
          headers: { authorization: `Bearer ${apiKey}`, 'idempotency-key': `event ${n}` },
          body: `{"eventType": "order.paid", "payload": ${bodyOf(n)}}`,
          signal: AbortSignal.timeout(2000),
        });
        const { id } = await response.json();
        if (response.status === 202) return accepted.set(id, { n, at: Date.now() });
        refusals.push(`${response.status} ${response.headers.has('retry-after') ? 'with' : 'without'} Retry-After`);
      } catch {
        // That process is dead or frozen.
      }
      await sleep(50);
    }
  }

  let [next, total] = [0, Infinity];
  const began = Date.now();
  const publishers = range(200).map(async () => {
    while (next < total) {
      const n = next++;
      if (total === Infinity) await sleep(Math.max(0, began + (n * 1000) / perSecond - Date.now()));
      await publish(n);
    }
  });

  return {
    accepted,
    refusals,
    /** Waits until `count` more events have been accepted. */
    progress(count) {
      const goal = accepted.size + count;
      return until(`${count} more events`, () => accepted.size >= goal);
    },
    /** Publishes up to `atLeast` events, then checks the ledger against the receivers and the log. */
    async close(atLeast = 0) {
      total = Math.max(next, atLeast);
      await Promise.all(publishers);
      const keys = [...accepted.keys()].flatMap((id) => [`${id} first`, `${id} second`]);
      await until('every accepted event arrives', () => keys.every((key) => arrivals.has(key)), 120_000);
      // Nothing but the ledger's events arrived, so no repeated publish made a second one.
      expect([accepted.size, arrivals.size]).toEqual([total, keys.length]);

      const deliveries = keys.map((key) => ({ ...accepted.get(key.split(' ')[0]), copies: arrivals.get(key) }));
      expect(deliveries.filter(({ n, copies }) => copies.some(({ body }) => body !== bodyOf(n)))).toEqual([]);
      const logged = await until('the log says so too', async () => {
        const stats = await statsOf(servers[0], subscribers);
        return stats.every(({ pending, sending }) => pending + sending === 0) && stats;
      });
      expect(logged.reduce((sum, { success }) => sum + success, 0)).toBe(keys.length);
      return {
        events: total,
        deliveries: deliveries.map(({ at, copies }) => ({ acceptedAt: at, arrivedAt: copies[0].at })),
        duplicates: keys.reduce((sum, key) => sum + arrivals.get(key).length - 1, 0),
      };
    },
  };
}

async function statsOf({ svix }, subscribers) {
  const stats = [];
  for (const app of subscribers) {
    for (const { id } of (await svix.endpoint.list(app)).data) stats.push(await svix.endpoint.getStats(app, id));
  }
  return stats;
}
