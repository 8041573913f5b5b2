import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { windowOf } from '@/lib/operations/stats/ranges';
import { responseTimes } from '@/lib/operations/stats/response-times';

const bandOf = (ms) => (ms ? Math.floor(Math.log2(ms)) + 1 : 0);
const estimate = (durations) => responseTimes(durations.map((ms) => ({ band: bandOf(ms), count: 1, durationMs: ms })));

test('a single attempt gives its own duration, and none gives nothing', () => {
  expect(estimate([15_000])).toEqual({ meanMs: 15_000, p50Ms: 15_000, p95Ms: 15_000 });
  expect(estimate([])).toBeNull();
});

test('evenly spread durations are estimated within 2%', () => {
  const { p50Ms, p95Ms } = estimate(Array.from({ length: 1000 }, (_, index) => index + 1));
  expect(Math.abs(p50Ms - 500)).toBeLessThan(10);
  expect(Math.abs(p95Ms - 950)).toBeLessThan(19);
});

test('an estimate lies in the band of the true percentile', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 120_000 }), { minLength: 1, size: 'medium' }), (durations) => {
      const band = bandOf(durations.toSorted((a, b) => a - b)[Math.ceil(durations.length * 0.95) - 1]);
      const { p95Ms } = estimate(durations);
      return p95Ms >= 2 ** (band - 1) && p95Ms <= 2 ** band;
    }),
  );
});

test('the last bar of a range holds the present', () => {
  const { times, end } = windowOf('week', Date.parse('2027-01-31T09:30:00Z'));
  expect([times[0], times.at(-1), end].map((time) => time.toISOString())).toEqual([
    '2027-01-24T12:00:00.000Z',
    '2027-01-31T08:00:00.000Z',
    '2027-01-31T12:00:00.000Z',
  ]);
});
