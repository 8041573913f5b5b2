import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { openCredentials } from '@/lib/engine/credentials';
import { revealedKey } from '@/lib/signing/secrets';
import { subjectOf } from './change';
import { signatureOf } from './present';
import { liveSecrets } from './secret-rules';

/** The current key, and the old ones that are still live. For `ed25519` these are public keys. */
export async function revealSecret(actor: Actor, ref: EndpointRef) {
  const endpoint = await reachEndpoint(actor, 'revealSecrets', ref);
  await audit(actor, 'secret.revealed', subjectOf(endpoint));
  const [key, ...oldKeys] = liveSecrets(openCredentials(endpoint).secrets).map(({ secret }) =>
    revealedKey(signatureOf(endpoint).signatureScheme, secret),
  );
  return { key: key!, oldKeys };
}
