import { expect, test } from 'vitest';
import { LIMITS, Room } from '@/lib/engine/room';
import { causeOfStatus } from '@/lib/outbound/causes';

const target = { id: 'ep', subscriber: { id: 'app' } };
const answer = (statusCode) => ({ statusCode, cause: causeOfStatus(statusCode) });
const TIMEOUT = { statusCode: 0, cause: 'timeout' };

function seeded(seed) {
  return () => (seed = (seed * 48_271) % (2 ** 31 - 1)) / 2 ** 31;
}

/**
 * Sends an endless backlog in simulated time, a tick being 10 ms. `receive` is told how many requests the receiver
 * has, and gives the answer and how many ticks it takes.
 */
function simulate(receive, ticks, room = new Room()) {
  let underWay = [];
  const counts = { delivered: 0, failed: 0 };
  for (let now = 0; now < ticks || underWay.length > 0; now++) {
    for (const { made } of underWay.filter(({ at }) => at === now)) {
      room.learn(target, made);
      room.give(target, 1, 0);
      counts[made.cause ? 'failed' : 'delivered']++;
    }
    underWay = underWay.filter(({ at }) => at > now);
    while (now < ticks && room.fits(target, 0)) {
      room.take(target, 1, 0);
      const [made, takes] = receive(underWay.filter(({ made }) => !made.cause).length);
      underWay.push({ made, at: now + takes });
    }
  }
  return { ...counts, room };
}

const healthy = () => [answer(200), 20];

test.each([
  [503, 0.01, 0.95],
  [503, 0.05, 0.8],
  [429, 0.05, 0.8],
])('%i to a share of %f of requests leaves %f of the rate, from the first seconds on', (status, odds, kept) => {
  const expected = simulate(healthy, 500).delivered * kept;
  for (let seed = 1; seed <= 20; seed++) {
    const random = seeded(seed * 104_729);
    expect(simulate(() => [answer(random() < odds ? status : 200), 20], 500).delivered).toBeGreaterThan(expected);
  }
});

test.each([
  [10, 0.25],
  [50, 0.15],
])('a receiver that can take %i at once is kept busy, and refuses under %f', (capacity, refused) => {
  const { room } = simulate(healthy, 200);
  const { delivered, failed } = simulate((busy) => (busy < capacity ? healthy() : [answer(503), 1]), 6000, room);
  expect(failed / (delivered + failed)).toBeLessThan(refused);
  expect(delivered).toBeGreaterThan(capacity * 300 * 0.6);
  expect(room.requestsFor(target)).toBeLessThan(capacity * 2);
});

test.each([answer(503), answer(429), TIMEOUT])('nothing but %j takes a full share to one, and back', (made) => {
  const { room } = simulate(healthy, 200);
  expect(room.requestsFor(target)).toBe(LIMITS.endpoint.requests);
  // All that was under way fails, and then one request a turn.
  expect(simulate(() => [made, 20], 200, room).failed).toBe(LIMITS.endpoint.requests + 9);
  expect(room.isShrunk(target.id)).toBe(true);
  simulate(healthy, 400, room);
  expect(room.requestsFor(target)).toBe(LIMITS.endpoint.requests);
});
