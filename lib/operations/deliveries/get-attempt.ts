import type { Actor } from '@/lib/access/actor';
import type { Permission } from '@/lib/access/permissions';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { sql } from '@/lib/db/client';
import { notFound, parse } from '@/lib/errors';
import { reference } from '@/lib/operations/fields';
import { readAttempts } from './attempt-rows';

export interface AttemptRef extends EventRef {
  attempt: string;
}

export async function reachAttempt(actor: Actor, permission: Permission, ref: AttemptRef) {
  const event = await reachEvent(actor, permission, ref);
  const where = sql`a.event_id = ${event.id} and a.id = ${parse(reference, ref.attempt)}`;
  const [attempt] = await readAttempts(where, { descending: true, take: 1 });
  if (!attempt) throw notFound('Attempt');
  return attempt;
}

export const getAttempt = (actor: Actor, ref: AttemptRef) => reachAttempt(actor, 'read', ref);
