import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { presentEvent } from './rows';

export async function getEvent(actor: Actor, ref: EventRef) {
  return presentEvent(await reachEvent(actor, 'read', ref));
}
