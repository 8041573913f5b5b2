const MAX_WAIT_MS = 3_600_000;

/** The wait that a `Retry-After` header asks for, in seconds or as an HTTP date. Null when it makes no sense. */
export function parseRetryAfter(header: string | undefined, now = Date.now()): number | null {
  const text = header?.trim() ?? '';
  let wait = NaN;
  if (/^\d+(\.\d+)?$/.test(text)) wait = Math.ceil(Number(text) * 1000);
  // The oldest of HTTP's date formats names no zone, and Date.parse would take it for local time.
  else if (/^(mon|tue|wed|thu|fri|sat|sun)/i.test(text)) wait = Date.parse(text.replace(/ \d{4}$/, '$& GMT')) - now;
  return wait >= 0 ? Math.min(wait, MAX_WAIT_MS) : null;
}
