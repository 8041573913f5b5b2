import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { db } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { changeEndpoints, pausedBy, subjectOf } from './change';
import { columnsAfter } from './columns';
import { endpointFields } from './fields';
import { presentEndpoint } from './present';

export const MAX_ENDPOINTS = 100;

export const createEndpointInput = endpointFields.extend({ url: endpointFields.shape.url.unwrap() });

/** Only an import passes an `id`: it must keep the old one, which Ed25519 signatures cover. */
export function createEndpoint(
  actor: Actor,
  subscriber: string,
  input: z.input<typeof createEndpointInput>,
  id = newId('ep'),
) {
  return changeEndpoints(actor, 'manageEndpoints', subscriber, async (subscriberId) => {
    const fields = parse(createEndpointInput, input);
    if ((await db().endpoint.count({ where: { subscriberId, deletedAt: null } })) >= MAX_ENDPOINTS) {
      throw new HookwellError('invalid', `A subscriber can have at most ${MAX_ENDPOINTS} endpoints. Delete one first.`);
    }
    const signature = { signatureScheme: config().SIGNATURE_SCHEME, customSignature: null };
    const blank = { id, subscriberId, url: fields.url.url, secrets: [], headers: {}, basicAuth: null, ...signature };
    const { columns } = await columnsAfter(blank, fields);
    const state = fields.disabled ? { disabledReason: 'manual' as const, disabledAt: new Date() } : {};
    const pause = fields.paused ? pausedBy(actor) : {};
    const endpoint = await db().endpoint.create({ data: { id, subscriberId, ...columns, ...state, ...pause } });
    await audit(actor, 'endpoint.created', {
      ...subjectOf(endpoint),
      detail: { origin: new URL(endpoint.url).origin },
    });
    return presentEndpoint(endpoint);
  });
}
