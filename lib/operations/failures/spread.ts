import { query, type Sql, sql } from '@/lib/db/client';
import { foldTallies } from '@/lib/engine/summaries';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { Cause } from '@/lib/outbound/causes';
import { distinct } from './unresolved';

/** Fewer subscribers than this may well fail together by chance. */
const MANY_SUBSCRIBERS = 3;

export interface Spread {
  /** Subscribers' enabled endpoints that were sent something in this hour or the last. */
  active: number;
  /** Those of them whose latest attempts have all failed. */
  failing: number;
  failingSubscribers: number;
  /** The cause that more than half of the failing share, if there is one. */
  cause: Cause | null;
}

/** How failure is spread over the endpoints `e` in use for which `among` holds. */
export async function readSpread(among: Sql = sql`true`) {
  await foldTallies();
  const [spread] = await query<Spread>(sql`
    with lately as (
      select distinct endpoint_id as id from hookwell.attempt_summary
      where span = 'hour' and starts_at > now() - interval '2 hours'
    ), active as (
      select subscriber_id, failing_since, last_cause from hookwell.endpoint e join lately using (id)
      where e.deleted_at is null and e.disabled_reason is null and ${among} and e.subscriber_id <> ${SYSTEM_SUBSCRIBER_ID}
        and e.subscriber_id not in (select id from hookwell.subscriber where deleted_at is not null)
    ), failing as (select * from active where failing_since is not null)
    select (select count(*) from active)::int as active, count(*)::int as failing,
      ${distinct(sql`subscriber_id`)} as "failingSubscribers",
      (select last_cause from failing group by 1 having count(*) * 2 > (select count(*) from failing)) as cause
    from failing`);
  return spread!;
}

/** Endpoints of unrelated subscribers seldom break at once, so that points to the sender. */
export const isWidespread = ({ active, failing, failingSubscribers }: Spread) =>
  failingSubscribers >= MANY_SUBSCRIBERS && failing > active / 2;
