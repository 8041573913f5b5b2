import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { openCredentials } from '@/lib/engine/credentials';
import { parse } from '@/lib/errors';
import { revealedKey } from '@/lib/signing/secrets';
import { changeEndpoint, saveSecrets, subjectOf } from './change';
import { suppliedSecret } from './fields';
import { signatureOf } from './present';
import { chooseSecret, DEFAULT_GRACE_SECONDS, rotated } from './secret-rules';

const GRACE_RULE = 'Use a whole number of seconds from 0 to 604800 (7 days).';

export const rotateSecretInput = z.strictObject({
  key: suppliedSecret.nullish(),
  gracePeriodSeconds: z.int(GRACE_RULE).min(0, GRACE_RULE).max(604_800, GRACE_RULE).nullish(),
});

export function rotateSecret(actor: Actor, ref: EndpointRef, input: z.input<typeof rotateSecretInput> = {}) {
  return changeEndpoint(actor, 'rotateSecrets', ref, async (endpoint) => {
    const { key, gracePeriodSeconds } = parse(rotateSecretInput, input);
    const grace = gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
    const { signatureScheme } = signatureOf(endpoint);
    const secret = chooseSecret(signatureScheme, key, 'key');
    await saveSecrets(endpoint, rotated(openCredentials(endpoint).secrets, secret, grace));
    const detail = { gracePeriodSeconds: grace, imported: Boolean(key) };
    await audit(actor, 'secret.rotated', { ...subjectOf(endpoint), detail });
    return { key: revealedKey(signatureScheme, secret) };
  });
}
