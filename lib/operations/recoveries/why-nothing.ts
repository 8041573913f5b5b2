import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo } from '@/lib/access/embargo';
import { sql } from '@/lib/db/client';
import { deliveriesSql, readKeys, sliceQuery } from '@/lib/operations/deliveries/filter-sql';
import type { ReachedFilter } from '@/lib/operations/deliveries/reach-filter';
import { deliveriesOf, type Selection } from './selection';

type LeftOut = 'test' | 'deleted' | 'cancelled' | 'expunged' | 'scheduled' | 'dismissed';

export type WhyNothing = LeftOut | 'otherTimes' | 'allDelivered' | 'noMatch';

const LOOKED_AT = 1000;

/** Why a recovery leaves out the latest deliveries that match. */
async function whyLeftOut(filter: ReachedFilter) {
  const rows = await sliceQuery<{ reason: LeftOut | null }>(
    filter,
    sql`
    select distinct (
      select case when d.test then 'test'
        when (select deleted_at is not null from hookwell.endpoint where id = d.endpoint_id) then 'deleted'
        when e.cancelled_at is not null then 'cancelled' when e.payload is null then 'expunged'
        when e.deliver_at > now() then 'scheduled' when d.dismissed_at is not null then 'dismissed' end
      from hookwell.event e where e.id = d.event_id) as reason
    from ${deliveriesSql(filter, { cursor: undefined, descending: true, take: LOOKED_AT })} d`,
  );
  return rows.flatMap(({ reason }) => reason ?? []).sort();
}

const matchesAny = async (filter: ReachedFilter) => (await readKeys(filter, undefined, 1)).length > 0;

/** Why a selection takes nothing, found by asking it again with fewer conditions. */
export async function whyNothing(actor: Actor, selection: Selection): Promise<WhyNothing[]> {
  const filter = { ...deliveriesOf(selection), ...(heedsEmbargo(actor) && { releasedOnly: true as const }) };
  const statuses = filter.statuses?.filter((status) => !filter.unresolved || status !== 'delivered');
  const leftOut = await whyLeftOut({ ...filter, statuses, unresolved: undefined });
  if (leftOut.length > 0) return leftOut;
  const bounded = filter.since || filter.until;
  if (bounded && (await matchesAny({ ...filter, since: undefined, until: undefined }))) return ['otherTimes'];
  const anyStatus = { ...filter, unresolved: undefined };
  const allDelivered =
    selection.kind === 'recover' &&
    (await matchesAny({ ...anyStatus, statuses: ['delivered'] })) &&
    !(await matchesAny({ ...anyStatus, statuses: ['pending', 'failed', 'skipped'] }));
  return [allDelivered ? 'allDelivered' : 'noMatch'];
}
