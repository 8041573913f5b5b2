import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { openCredentials } from '@/lib/engine/credentials';
import { invalid, parse } from '@/lib/errors';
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

/**
 * The current secret is refused as the new one. With `repeatable`, a program may import it again, which changes nothing;
 * but never with a grace period of 0, which would pass off a leaked secret as replaced.
 */
export function rotateSecret(
  actor: Actor,
  ref: EndpointRef,
  input: z.input<typeof rotateSecretInput> = {},
  { repeatable = false } = {},
) {
  return changeEndpoint(actor, 'rotateSecrets', ref, async (endpoint) => {
    const { key, gracePeriodSeconds } = parse(rotateSecretInput, input);
    const grace = gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
    const { signatureScheme } = signatureOf(endpoint);
    const secret = chooseSecret(signatureScheme, key, 'key');
    const { secrets } = openCredentials(endpoint);
    const answer = { key: revealedKey(signatureScheme, secret) };
    if (answer.key === revealedKey(signatureScheme, secrets[0]!.secret)) {
      if (repeatable && grace > 0) return answer;
      throw invalid('key', 'This is the current secret. Enter another, or leave this empty to have one generated.');
    }
    await saveSecrets(endpoint, rotated(secrets, secret, grace));
    const detail = { gracePeriodSeconds: grace, imported: Boolean(key) };
    await audit(actor, 'secret.rotated', { ...subjectOf(endpoint), detail });
    return answer;
  });
}
