import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type EventRef, reachEvent } from '@/lib/access/reach';
import { db } from '@/lib/db/client';
import { endpointSize } from '@/lib/operations/endpoints/list-endpoints';
import type { pageInput } from '@/lib/operations/paging';
import { listDeliveries } from './list-deliveries';

/** An event's deliveries, each with its `endpoint`. */
export async function listEventDeliveries(actor: Actor, ref: EventRef, paging: z.input<typeof pageInput> = {}) {
  const { id: event, subscriberId: subscriber } = await reachEvent(actor, 'read', ref);
  const deliveries = await listDeliveries(actor, { subscriber, event }, paging, {
    keyOf: (row) => row.endpointId,
    bytes: endpointSize,
  });
  const endpoints = await db().endpoint.findMany({
    where: { id: { in: deliveries.data.map((row) => row.endpointId) } },
    omit: { sealedCredentials: true },
  });
  const data = deliveries.data.flatMap((row) => {
    const endpoint = endpoints.find(({ id }) => id === row.endpointId);
    return endpoint ? { ...row, endpoint } : [];
  });
  return { ...deliveries, data };
}
