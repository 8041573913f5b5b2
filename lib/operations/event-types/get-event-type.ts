import type { Actor } from '@/lib/access/actor';
import { authorize, can } from '@/lib/access/permissions';
import { db, type Prisma } from '@/lib/db/client';
import { notFound } from '@/lib/errors';
import { eventTypeName } from '../fields';

export function authorizeCatalog(actor: Actor) {
  if (actor.kind !== 'member' && actor.kind !== 'portal') authorize(actor, 'readAll');
}

/** The publisher sees every type; a subscriber's people see the catalog. */
export function visibleTo(actor: Actor): Prisma.EventTypeWhereInput {
  authorizeCatalog(actor);
  return can(actor, 'readAll') ? {} : { listed: true, archived: false };
}

export async function getEventType(actor: Actor, reference: string) {
  const visible = visibleTo(actor);
  const name = eventTypeName.safeParse(reference).data;
  const eventType = name && (await db().eventType.findFirst({ where: { ...visible, name } }));
  if (!eventType) throw notFound('Event type');
  return eventType;
}
