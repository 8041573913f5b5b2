import ms from 'ms';

/** Milliseconds, or undefined. A bare number is refused, since it could mean seconds or milliseconds. */
export function parseDuration(text: string): number | undefined {
  const written = text.trim();
  if (!/^\d+(\.\d+)? *[a-z]+$/i.test(written)) return undefined;
  return ms(written as ms.StringValue);
}

export const SCHEDULE_RULE = 'Expected up to 30 waits of at most 7d each, such as 5s,2m,1h, or the word none.';

/** The waits of a retry schedule such as `5s,2m,1h`, or undefined if it breaks SCHEDULE_RULE. */
export function parseSchedule(text: string): number[] | undefined {
  if (text.trim().toLowerCase() === 'none') return [];
  const waits = splitList(text).map(parseDuration);
  const fits = (wait?: number): wait is number => wait !== undefined && wait <= ms('7d');
  return waits.length > 0 && waits.length <= 30 && waits.every(fits) ? waits : undefined;
}

export const splitList = (text: string) => text.split(',').flatMap((part) => part.trim() || []);
