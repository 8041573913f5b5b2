import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { db, defined } from '@/lib/db/client';
import { invalid, notFound, parse } from '@/lib/errors';
import { byIdOrUid } from '@/lib/ids';
import { changeEndpoints } from './change';
import { createEndpoint, createEndpointInput } from './create-endpoint';
import { updateEndpoint } from './update-endpoint';

// The secret, the headers and Hookwell's additions stay when left out: an SDK cannot send them here.
const DEFAULTS = {
  description: '',
  metadata: {},
  disabled: false,
  eventTypes: null,
  channels: null,
  throttleRate: null,
};

/** Replaces an endpoint or, when a uid names none yet, creates it. */
export function upsertEndpoint(actor: Actor, ref: EndpointRef, input: z.input<typeof createEndpointInput>) {
  return changeEndpoints(actor, 'manageEndpoints', ref.subscriber, async (subscriberId) => {
    const { uid } = parse(createEndpointInput, input);
    const named = byIdOrUid('ep', ref.endpoint);
    if (await db().endpoint.count({ where: { ...named, subscriberId, deletedAt: null } })) {
      return { created: false, endpoint: await updateEndpoint(actor, ref, { ...DEFAULTS, ...defined(input) }) };
    }
    if (named.uid === undefined) throw notFound('Endpoint');
    if (uid && uid !== named.uid) throw invalid('uid', 'This differs from the uid in the path.');
    return { created: true, endpoint: await createEndpoint(actor, subscriberId, { ...input, uid: named.uid }) };
  });
}
