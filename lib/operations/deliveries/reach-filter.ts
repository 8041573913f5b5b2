import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo } from '@/lib/access/embargo';
import { authorize, type Permission } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { db, defined } from '@/lib/db/client';
import { notFound, parse } from '@/lib/errors';
import { byIdOrUid } from '@/lib/ids';
import { type DeliveryFilter, deliveryFilter, type DeliveryFilterInput } from './filter';

declare const reached: unique symbol;

/** A filter that lies within someone's reach, and names its subscriber and endpoint by id. SQL takes no other kind. */
export type ReachedFilter = DeliveryFilter & {
  [reached]: true;
  /** Leaves out embargoed events. It follows from who asks, so it is never stored or shown. */
  releasedOnly?: true;
  /** Leaves out deliveries that came to match after this time. See `countFixed`. */
  countedAt?: string;
};

/** Validates the filter and checks the permission for all that it covers. A deleted endpoint's log stays in reach. */
export async function reachFilter(actor: Actor, permission: Permission, input: DeliveryFilterInput) {
  const filter = parse(deliveryFilter, input);
  if (actor.kind === 'portal') filter.subscriber ??= actor.subscriberId;
  if (filter.subscriber) {
    filter.subscriber = (await reachSubscriber(actor, permission, filter.subscriber)).id;
  } else {
    authorize(actor, 'readAll');
    authorize(actor, permission);
  }
  if (filter.endpoint) {
    const where = filter.subscriber
      ? { ...byIdOrUid('ep', filter.endpoint), subscriberId: filter.subscriber }
      : { id: filter.endpoint, subscriber: { deletedAt: null } };
    const endpoint = await db().endpoint.findFirst({ where, select: { id: true, subscriberId: true } });
    if (!endpoint) throw notFound('Endpoint');
    filter.endpoint = endpoint.id;
    filter.subscriber = endpoint.subscriberId;
  }
  return defined({ ...filter, releasedOnly: heedsEmbargo(actor) || undefined }) as ReachedFilter;
}

/** The filter as it may be stored, shown and passed back in. */
export const plainFilter = ({ releasedOnly, countedAt, ...filter }: ReachedFilter): ReachedFilter => filter;
