import type { Actor } from '@/lib/access/actor';
import type { Permission } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { isHookwellError, notFound } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';

/** `reachSubscriber`, to which the hidden system subscriber is unknown. */
export async function reachCustomer(actor: Actor, permission: Permission, reference: string) {
  if (reference.trim() === SYSTEM_SUBSCRIBER_ID) throw notFound('Subscriber');
  return reachSubscriber(actor, permission, reference);
}

/** `reachCustomer`, giving nothing for an unknown one. */
export function findCustomer(actor: Actor, permission: Permission, reference: string) {
  return reachCustomer(actor, permission, reference).catch((error) => {
    if (isHookwellError(error, 'not_found')) return undefined;
    throw error;
  });
}

export const getSubscriber = (actor: Actor, reference: string) => reachCustomer(actor, 'read', reference);
