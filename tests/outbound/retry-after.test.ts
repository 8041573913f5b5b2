import { expect, test, vi } from 'vitest';
import { parseRetryAfter } from '@/lib/outbound/retry-after';

vi.stubEnv('TZ', 'America/Denver');

test.each([
  ['90', 90_000],
  [' 1.5 ', 1500],
  ['Tue, 01 Jan 2030 12:02:00 GMT', 120_000],
  ['Tuesday, 01-Jan-30 12:02:00 GMT', 120_000],
  ['Tue Jan  1 12:02:00 2030', 120_000],
  ['315360000', 3_600_000],
  ['Sun, 01 Jan 2040 12:00:00 GMT', 3_600_000],
  ['Tue, 01 Jan 2030 11:00:00 GMT', null],
  ['-1', null],
  ['soon', null],
  ['', null],
  [undefined, null],
])('Retry-After %j gives %j', (header, wait) => {
  expect(parseRetryAfter(header, Date.UTC(2030, 0, 1, 12))).toBe(wait);
});
