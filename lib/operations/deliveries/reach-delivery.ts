import type { Actor } from '@/lib/access/actor';
import type { Permission } from '@/lib/access/permissions';
import { reachEvent } from '@/lib/access/reach';
import { HookwellError, notFound } from '@/lib/errors';
import { reachFilter } from './reach-filter';
import { readRows } from './rows';

export interface DeliveryRef {
  subscriber: string;
  event: string;
  endpoint: string;
}

export async function reachDelivery(actor: Actor, permission: Permission, ref: DeliveryRef) {
  const event = await reachEvent(actor, permission, ref);
  // Without an endpoint the filter would match the event's other deliveries.
  if (!ref.endpoint) throw notFound('Endpoint');
  const only = { subscriber: event.subscriberId, event: event.id, endpoint: ref.endpoint };
  const filter = await reachFilter(actor, permission, only);
  const [delivery] = await readRows(filter, { cursor: undefined, descending: false, take: 1 });
  if (!delivery) throw notFound('Delivery');
  return { delivery, event };
}

type Reached = Awaited<ReturnType<typeof reachDelivery>>;

/** Why no request can ever be made of this delivery again, if so. */
export function whyWithdrawn({ delivery, event }: Reached) {
  if (delivery.endpointState === 'deleted') return 'The endpoint was deleted.';
  if (!event.payload) return 'The event’s payload was expunged.';
  if (event.cancelledAt) return 'The event was cancelled.';
}

export function refuseWithdrawn(reached: Reached) {
  const reason = whyWithdrawn(reached);
  if (reason) throw new HookwellError('conflict', `${reason} This delivery cannot be sent again.`);
}
