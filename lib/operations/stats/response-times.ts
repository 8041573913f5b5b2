import { SLICES } from '@/lib/engine/duration-slices';

/** The attempts that took from 2^(band-1) up to 2^band milliseconds. */
export interface Band {
  band: number;
  count: number;
  /** Their total. */
  durationMs: number;
  /** How many fall in each slice of the band. Those that the first release counted are in none. */
  slices: number[];
  /** Of those in the slices. */
  fastestMs: number | null;
  slowestMs: number | null;
}

export const sumOf = <Key extends string>(rows: Record<Key, number>[], key: Key) =>
  rows.reduce((total, row) => total + row[key], 0);

/** Takes each slice's attempts to be at its middle, and those in no slice to be at the band's mean. */
function durationsOf({ band, count, durationMs, slices, fastestMs, slowestMs }: Band) {
  const sliced = slices.map((count, slice) => {
    const middle = Math.floor(2 ** (band - 1) * (1 + (slice + 0.5) / SLICES));
    return { count, ms: Math.min(Math.max(middle, fastestMs ?? 0), slowestMs ?? 0) };
  });
  const rest = { count: count - sumOf(sliced, 'count'), ms: Math.round(durationMs / count) };
  return [...sliced, rest].filter(({ count }) => count > 0);
}

/** The mean is exact. The percentiles are within 5%, and never above the slowest. Null without attempts. */
export function responseTimes(rows: Band[]) {
  const total = sumOf(rows, 'count');
  if (total === 0) return null;
  const durations = rows.flatMap(durationsOf).sort((a, b) => a.ms - b.ms);
  const percentile = (percent: number) => {
    let seen = 0;
    return durations.find(({ count }) => (seen += count) * 100 >= total * percent)!.ms;
  };
  return { meanMs: Math.round(sumOf(rows, 'durationMs') / total), p50Ms: percentile(50), p95Ms: percentile(95) };
}
