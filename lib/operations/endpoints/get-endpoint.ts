import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { presentEndpoint } from './present';

export async function getEndpoint(actor: Actor, ref: EndpointRef) {
  return presentEndpoint(await reachEndpoint(actor, 'read', ref));
}
