import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { API_KEY_PREFIX } from '@/lib/access/tokens';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { parse } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { requiredText } from '../fields';

export const createApiKeyInput = z.strictObject({
  name: requiredText(100),
  scope: z.enum(['full', 'publish']).default('full'),
});

/** Only a hash is stored, so this answer is the one time that `token` can be read. */
export async function createApiKey(actor: Actor, input: z.input<typeof createApiKeyInput>) {
  authorize(actor, 'manageInstall');
  const fields = parse(createApiKeyInput, input);
  const token = newToken(API_KEY_PREFIX);
  return transaction(async () => {
    const key = await db().apiKey.create({
      data: { ...fields, id: newId('key'), tokenHash: hashToken(token), hint: token.slice(-4) },
      omit: { tokenHash: true },
    });
    await audit(actor, 'apiKey.created', { targetId: key.id, detail: fields });
    return { ...key, token };
  });
}
