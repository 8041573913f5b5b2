import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo } from '@/lib/access/embargo';
import { reachSubscriber } from '@/lib/access/reach';
import { query, sql } from '@/lib/db/client';
import { foldTallies } from '@/lib/engine/summaries';
import { failureCountsSql, hiddenUntriedSql } from '@/lib/operations/deliveries/filter-sql';
import { windowOf } from './ranges';
import { barOf, within } from './summary-sql';

interface Counts {
  /** Pending deliveries, tried or not. */
  waiting: number;
  /** Those of the waiting that have been tried or skipped before. */
  retrying: number;
  /** Those of the waiting whose first request is in flight. */
  sending: number;
  failed: number;
  skipped: number;
  /** What paces the waiting: the lower of the endpoint's and the subscriber's throttle, and order. */
  throttleRate: number | null;
  ordered: boolean;
}

export interface EndpointHealth extends Counts {
  /** Attempts in each of the last 24 hours, oldest first. */
  sparkline: { succeeded: number[]; failed: number[] };
}

const countUnresolved = (subscriber: string, releasedOnly?: true) =>
  query<Counts & { id: string }>(sql`
    with counted as (
      select endpoint_id,
        sum(count) filter (where status = 'pending') as retrying,
        sum(count) filter (where status = 'failed') as failed,
        sum(count) filter (where status = 'skipped') as skipped
      from ${failureCountsSql({ subscriber, releasedOnly })} counts where subscriber_id = ${subscriber} group by 1
    ), sending as (
      select endpoint_id, count(*) from hookwell.queue
      where lease is not null and not logged and subscriber_id = ${subscriber} group by 1
    )
    select e.id, coalesce(retrying, 0)::int as retrying, coalesce(failed, 0)::int as failed,
      coalesce(skipped, 0)::int as skipped, coalesce(sending.count, 0)::int as sending,
      least(e.throttle_rate, s.throttle_rate) as "throttleRate", e.ordered,
      (coalesce(retrying, 0) + coalesce(sending.count, 0) - coalesce(hidden.count, 0) +
        (select count(*) from hookwell.queue q where q.endpoint_id = e.id and lease is null and not logged))::int as waiting
    from hookwell.endpoint e
    join hookwell.subscriber s on s.id = e.subscriber_id
    left join counted on counted.endpoint_id = e.id
    left join sending on sending.endpoint_id = e.id
    left join ${hiddenUntriedSql({ subscriber, releasedOnly })} hidden on hidden.endpoint_id = e.id
    where e.subscriber_id = ${subscriber} and e.deleted_at is null`);

/** The health of each of a subscriber's endpoints, by id. Dismissed deliveries and tests are not counted. */
export async function getEndpointHealth(actor: Actor, subscriberRef: string): Promise<Map<string, EndpointHealth>> {
  const subscriber = await reachSubscriber(actor, 'read', subscriberRef);
  await foldTallies();
  const window = windowOf('day');
  const zeros = () => window.times.map(() => 0);
  const health = new Map(
    (await countUnresolved(subscriber.id, heedsEmbargo(actor) || undefined)).map(({ id, ...counts }) => [
      id,
      { ...counts, sparkline: { succeeded: zeros(), failed: zeros() } },
    ]),
  );
  const bars = await query<{ id: string; bar: number; succeeded: number; failed: number }>(sql`
    select endpoint_id as id, ${barOf(window)} as bar, sum(succeeded)::int as succeeded, sum(failed)::int as failed
    from hookwell.attempt_summary where endpoint_id = any(${[...health.keys()]}) and ${within(window)} group by 1, 2`);
  for (const { id, bar, succeeded, failed } of bars) {
    const { sparkline } = health.get(id)!;
    sparkline.succeeded[bar] = succeeded;
    sparkline.failed[bar] = failed;
  }
  return health;
}
