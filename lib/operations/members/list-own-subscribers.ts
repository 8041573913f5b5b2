import type { Actor } from '@/lib/access/actor';
import { db } from '@/lib/db/client';

/** The subscribers that a member belongs to. Other actors belong to none. */
export async function listOwnSubscribers(actor: Actor) {
  if (actor.kind !== 'member') return [];
  const where = { id: { in: Object.keys(actor.roles) } };
  return db().subscriber.findMany({ where, select: { id: true, name: true }, orderBy: { name: 'asc' } });
}
