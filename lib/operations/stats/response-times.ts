/** The attempts that took from 2^(band-1) up to 2^band milliseconds, and their total duration. */
export interface Band {
  band: number;
  count: number;
  durationMs: number;
}

export const sumOf = <Key extends string>(rows: Record<Key, number>[], key: Key) =>
  rows.reduce((total, row) => total + row[key], 0);

/** Assumes that a band's attempts are spread evenly around their mean, as widely as the band allows. */
function percentile(bands: Band[], share: number) {
  let rank = share * sumOf(bands, 'count');
  for (const { band, count, durationMs } of bands) {
    if (rank <= count) {
      const mean = durationMs / count;
      const reach = Math.max(0, Math.min(mean - 2 ** (band - 1), 2 ** band - mean)) * (1 - 1 / count);
      return Math.round(mean + reach * ((2 * rank) / count - 1));
    }
    rank -= count;
  }
  return 0;
}

/** The mean is exact; the percentiles are estimates within their band. Null without attempts. */
export function responseTimes(rows: Band[]) {
  const bands = [...new Set(rows.filter(({ count }) => count > 0).map(({ band }) => band))]
    .sort((a, b) => a - b)
    .map((band) => {
      const parts = rows.filter((row) => row.band === band);
      return { band, count: sumOf(parts, 'count'), durationMs: sumOf(parts, 'durationMs') };
    });
  if (bands.length === 0) return null;
  return {
    meanMs: Math.round(sumOf(bands, 'durationMs') / sumOf(bands, 'count')),
    p50Ms: percentile(bands, 0.5),
    p95Ms: percentile(bands, 0.95),
  };
}
