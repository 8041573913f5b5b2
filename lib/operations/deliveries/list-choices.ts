import type { Actor } from '@/lib/access/actor';
import { RELEASED } from '@/lib/access/embargo';
import { can } from '@/lib/access/permissions';
import { db, query, sql } from '@/lib/db/client';
import type { Cause } from '@/lib/outbound/causes';
import type { DeliveryFilterInput } from './filter';
import { reachFilter } from './reach-filter';

export type Choices = Awaited<ReturnType<typeof listChoices>>;

/** Far more than a publisher names by hand. Without a bound, one that puts ids in its types would swamp the page. */
const MAX_TYPES = 10_000;

/**
 * The catalog's types and those of the stored events. A subscriber's people learn of an unlisted type only through an
 * event of their own. It hops along the index from type to type, so the length of the log costs nothing.
 */
async function eventTypesFor(actor: Actor, subscriber?: string) {
  const seesAll = can(actor, 'readAll');
  // Unlike `=`, `= any` keeps the type in the sort order, so that only the index that begins with it can give that.
  const isOwn = sql`(
    select true from hookwell.event e
    where event_type = any(array[published.name]) and subscriber_id = ${subscriber} and ${RELEASED}
    order by event_type, id limit 1)`;
  const types = await query<{ name: string }>(sql`
    with recursive published(name) as (
      select min(event_type) from hookwell.event
      union all
      select (select min(event_type) from hookwell.event where event_type > name) from published where name is not null
    )
    select name from hookwell.event_type where listed or ${seesAll}
    union
    (select name from published where name is not null and ${seesAll ? sql`true` : isOwn} limit ${MAX_TYPES})
    order by name limit ${MAX_TYPES}`);
  return types.map(({ name }) => name);
}

/** What a filter can be set to: the event types and, once it names a subscriber or an endpoint, the endpoints. */
export async function listChoices(actor: Actor, input: DeliveryFilterInput) {
  const { subscriber } = await reachFilter(actor, 'read', { subscriber: input.subscriber, endpoint: input.endpoint });
  const endpoints = subscriber
    ? await db().endpoint.findMany({
        where: { subscriberId: subscriber, deletedAt: null },
        select: { id: true, subscriberId: true, url: true, disabledReason: true, failingSince: true, lastCause: true },
        orderBy: { id: 'asc' },
      })
    : [];
  return {
    eventTypes: await eventTypesFor(actor, subscriber),
    endpoints: endpoints.map(({ id, disabledReason, lastCause, ...endpoint }) => ({
      ...endpoint,
      endpointId: id,
      disabled: disabledReason !== null,
      lastCause: lastCause as Cause | null,
    })),
  };
}
