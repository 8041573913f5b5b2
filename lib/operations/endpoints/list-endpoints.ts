import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { db, query, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { pageByKeys, pageInput, rowBytes, seekBy } from '@/lib/operations/paging';
import { type Endpoint, presentEndpoint } from './present';

export const endpointSize = rowBytes(sql`hookwell.endpoint`, sql`id`);

export async function listEndpoints(actor: Actor, subscriber: string, input: z.input<typeof pageInput> = {}) {
  const { id: subscriberId } = await reachSubscriber(actor, 'read', subscriber);
  return pageByKeys<'id', Endpoint>(parse(pageInput, input), 'id', {
    keys: (seek) =>
      db().endpoint.findMany({ ...seekBy('id', seek, { subscriberId, deletedAt: null }), select: { id: true } }),
    bytes: endpointSize,
    load: async (ids) => (await db().endpoint.findMany({ where: { id: { in: ids } } })).map(presentEndpoint),
  });
}

/** How many of an endpoint's event types a summary names. */
const NAMED_TYPES = 20;

export type EndpointSummary = Pick<
  Endpoint,
  | 'id'
  | 'subscriberId'
  | 'uid'
  | 'address'
  | 'description'
  | 'paused'
  | 'disabled'
  | 'disabledReason'
  | 'disabledAt'
  | 'backlogDeadline'
  | 'failingSince'
  | 'lastCause'
  | 'channels'
  | 'payloadFilter'
  | 'createdAt'
> & { firstEventTypes: string[]; eventTypeCount: number };

/** All of a subscriber's endpoints, oldest first, without the fields that can be large. They always fit on one page. */
export async function listEndpointSummaries(actor: Actor, subscriber: string) {
  const { id } = await reachSubscriber(actor, 'read', subscriber);
  return query<EndpointSummary>(sql`
    select id, subscriber_id as "subscriberId", uid, url as address, description, paused,
      disabled_reason is not null as disabled, disabled_reason as "disabledReason", disabled_at as "disabledAt",
      backlog_deadline as "backlogDeadline",
      failing_since as "failingSince", last_cause as "lastCause", coalesce(channels, '{}') as channels,
      payload_filter as "payloadFilter", created_at as "createdAt",
      coalesce(event_types[:${NAMED_TYPES}], '{}') as "firstEventTypes",
      coalesce(cardinality(event_types), 0) as "eventTypeCount"
    from hookwell.endpoint where subscriber_id = ${id} and deleted_at is null order by id`);
}
