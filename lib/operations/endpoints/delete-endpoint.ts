import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { db } from '@/lib/db/client';
import { sealCredentials } from '@/lib/engine/credentials';
import { skipWaiting } from '@/lib/engine/skip';
import { changeEndpoint, subjectOf } from './change';

/** The row stays for the log's sake, without its uid and credentials. */
export function deleteEndpoint(actor: Actor, ref: EndpointRef) {
  return changeEndpoint(actor, 'manageEndpoints', ref, async (endpoint) => {
    const sealedCredentials = sealCredentials({ secrets: [], headers: {}, basicAuth: null });
    await db().endpoint.update({
      where: { id: endpoint.id },
      data: { uid: null, sealedCredentials, failingSince: null, catchUpDue: false, deletedAt: new Date() },
    });
    await db().signingHistory.deleteMany({ where: { endpointId: endpoint.id } });
    await skipWaiting(endpoint.id);
    await audit(actor, 'endpoint.deleted', {
      ...subjectOf(endpoint),
      detail: { origin: new URL(endpoint.url).origin },
    });
  });
}
