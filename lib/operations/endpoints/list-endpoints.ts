import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { db } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { page, pageInput, seekBy } from '@/lib/operations/paging';
import { type Endpoint, presentEndpoint } from './present';

export async function listEndpoints(actor: Actor, subscriber: string, input: z.input<typeof pageInput> = {}) {
  const { id: subscriberId } = await reachSubscriber(actor, 'read', subscriber);
  return page<Endpoint>(
    parse(pageInput, input),
    ({ id }) => id,
    async (seek) =>
      (await db().endpoint.findMany(seekBy('id', seek, { subscriberId, deletedAt: null }))).map(presentEndpoint),
  );
}
