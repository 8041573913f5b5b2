import { sql } from '@/lib/db/client';

/** The part of recording that counts the rows of `result` for the charts. */
export const TALLY_ATTEMPTS = sql`
  insert into hookwell.attempt_tally (endpoint_id, subscriber_id, starts_at, band, succeeded, failed, duration_ms)
  select endpoint, subscriber, date_trunc('minute', now()), length(ltrim(ms::bit(24)::text, '0')),
    count(*) - count(cause), count(cause), sum(ms)
  from result where test is null or cause is null group by 1, 2, 4`;
