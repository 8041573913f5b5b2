import { type SkipReason, sql, type Sql } from '@/lib/db/client';

/** Each delivery of a recovery is `queued`, and later gets one of the others. `overdue` is for one that waited too long. */
export type RecoveryOutcome = 'queued' | 'delivered' | 'failed' | SkipReason | 'overdue';

/** Adds to `recovery_count`. `rows` gives a recovery (or null), an endpoint, an outcome, a cause and a status code. */
export const countOutcomes = (rows: Sql) => sql`
  insert into hookwell.recovery_count as c (recovery_id, endpoint_id, outcome, cause, status_code, count)
  select *, count(*) from (${rows}) o(recovery_id, endpoint_id, outcome, cause, status_code)
  where o.recovery_id is not null and (select true from hookwell.recovery where id = o.recovery_id)
  group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
  on conflict (recovery_id, endpoint_id, outcome, cause, status_code) do update set count = c.count + excluded.count`;
