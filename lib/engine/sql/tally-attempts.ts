import { type Sql, sql } from '@/lib/db/client';
import { SLICES, slicesOf } from '../duration-slices';

/**
 * Counts the rows of `result` for the charts, leaving out test events. `result` has the columns endpoint, subscriber,
 * ms, cause and test, and `at` gives each row's time.
 */
export const tallyAttempts = (at: Sql) => sql`
  insert into hookwell.attempt_tally
    (endpoint_id, subscriber_id, starts_at, band, succeeded, failed, duration_ms, fastest_ms, slowest_ms, slices)
  select endpoint, subscriber, date_trunc('minute', ${at}), band,
    count(*) - count(cause), count(cause), sum(ms), min(ms), max(ms),
    ${slicesOf((place) => sql`count(*) filter (where slice = ${place})`)}
  from (
    -- The offset keeps the band and slice from being worked out again for each count.
    select *, (ms * 2 * ${SLICES}::int >> band) % ${SLICES}::int + 1 as slice
    from (select *, length(ltrim(ms::bit(24)::text, '0')) as band from result where test is not true offset 0) banded
    offset 0
  ) sliced
  group by 1, 2, 3, 4`;

/** The part of recording that counts its attempts. */
export const TALLY_ATTEMPTS = tallyAttempts(sql`now()`);
