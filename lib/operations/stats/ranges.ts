// Pages import this file, so it imports nothing from Node.

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export const RANGE_NAMES = ['hour', 'day', 'week', 'month'] as const;

export type Range = (typeof RANGE_NAMES)[number];

/** `span` names the summary rows that a range reads; `stepMs` is the width of one of its bars. */
const RANGES = {
  hour: { span: 'minute', stepMs: MINUTE, bars: 60 },
  day: { span: 'hour', stepMs: HOUR, bars: 24 },
  week: { span: 'hour', stepMs: 4 * HOUR, bars: 42 },
  month: { span: 'hour', stepMs: 24 * HOUR, bars: 30 },
} as const;

/** The bars of a range, oldest first. The last one holds the present moment. */
export function windowOf(range: Range, now = Date.now()) {
  const { span, stepMs, bars } = RANGES[range];
  const start = (Math.floor(now / stepMs) - bars + 1) * stepMs;
  const times = Array.from({ length: bars }, (_, bar) => new Date(start + bar * stepMs));
  return { span, stepMs, times, start: new Date(start), end: new Date(start + bars * stepMs) };
}

export type Window = ReturnType<typeof windowOf>;
