import { db, query, sql } from '@/lib/db/client';
import { notFound } from '@/lib/errors';
import { byIdOrUid } from '@/lib/ids';
import type { Actor } from './actor';
import { heedsEmbargo, isReleased } from './embargo';
import { authorize, type Permission, sees } from './permissions';

/** Finds a subscriber by id or uid and checks the permission. Another's subscriber answers as an unknown one does. */
export async function reachSubscriber(actor: Actor, permission: Permission, reference: string) {
  const subscriber = await db().subscriber.findFirst({ where: { ...byIdOrUid('app', reference), deletedAt: null } });
  if (!subscriber || !sees(actor, subscriber.id)) throw notFound('Subscriber');
  authorize(actor, permission, subscriber.id);
  return subscriber;
}

export interface EndpointRef {
  subscriber: string;
  endpoint: string;
}

export async function reachEndpoint(actor: Actor, permission: Permission, ref: EndpointRef) {
  const { id: subscriberId } = await reachSubscriber(actor, permission, ref.subscriber);
  const where = { ...byIdOrUid('ep', ref.endpoint), subscriberId, deletedAt: null };
  const endpoint = await db().endpoint.findFirst({ where });
  if (!endpoint) throw notFound('Endpoint');
  return endpoint;
}

export interface EventRef {
  subscriber: string;
  event: string;
}

/** The event with this id or uid, if the subscriber has it and the actor may know of it. */
export async function findEvent(actor: Actor, subscriberId: string, reference: string) {
  const event = await db().event.findFirst({ where: { ...byIdOrUid('msg', reference), subscriberId } });
  if (!event?.deliverAt || !heedsEmbargo(actor)) return event;
  const released = await query(sql`select where ${isReleased(sql`${event.id}`)}`);
  return released.length > 0 ? event : null;
}

export async function reachEvent(actor: Actor, permission: Permission, ref: EventRef) {
  const { id: subscriberId } = await reachSubscriber(actor, permission, ref.subscriber);
  const event = await findEvent(actor, subscriberId, ref.event);
  if (!event) throw notFound('Event');
  return event;
}
