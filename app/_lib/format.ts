// The locale is fixed so that the server and the browser write the same text.
const LOCALE = 'en-US';

export const formatCount = (count: number) => count.toLocaleString(LOCALE);

export const formatCompact = new Intl.NumberFormat(LOCALE, { notation: 'compact' }).format;

/** `plural(2, 'delivery', 'deliveries')` is "2 deliveries". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** Rounds down, so that 100% always means all. */
export const formatPercent = (part: number, whole: number) =>
  whole ? `${Math.floor((part * 1000) / whole) / 10}%` : '–';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

/** "84 ms", "1.2 s", "6 h". */
export function formatDuration(ms: number) {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  const amount = ms / size;
  return `${unit === 's' && amount < 10 ? Number(amount.toFixed(1)) : Math.round(amount)} ${unit}`;
}

export function formatRelative(time: number, now: number) {
  const distance = Math.abs(time - now);
  if (time <= now && distance < 10_000) return 'just now';
  const span = formatDuration(Math.ceil(distance / 1000) * 1000);
  return time > now ? `in ${span}` : `${span} ago`;
}

export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
