import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { openCredentials } from '@/lib/engine/credentials';
import { changeEndpoint, saveSecrets, subjectOf } from './change';

/** Ends every grace period. In a scheme with one signature, this is the switch to the new secret. */
export function revokeOldSecrets(actor: Actor, ref: EndpointRef) {
  return changeEndpoint(actor, 'rotateSecrets', ref, async (endpoint) => {
    await saveSecrets(endpoint, openCredentials(endpoint).secrets.slice(0, 1));
    await audit(actor, 'secret.revoked', subjectOf(endpoint));
  });
}
