import { expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { actorOfToken } from '@/lib/access/tokens';
import { db } from '@/lib/db/client';
import { createApiKey } from '@/lib/operations/api-keys/create-api-key';
import { listApiKeys } from '@/lib/operations/api-keys/list-api-keys';
import { revokeApiKey } from '@/lib/operations/api-keys/revoke-api-key';
import { openInProcess } from '../support/in-process';

await openInProcess();

test('a key is shown once, works within its scope, and stops the moment that it is revoked', async () => {
  const kept = await createApiKey(SYSTEM, { name: ' Billing ' });
  const { id, token } = await createApiKey(SYSTEM, { name: 'Shop', scope: 'publish' });
  expect(await actorOfToken(token)).toEqual({ kind: 'apiKey', id, label: 'Shop', scope: 'publish' });

  await Promise.all([revokeApiKey(SYSTEM, id), revokeApiKey(SYSTEM, id)]);
  expect(await actorOfToken(token)).toBeNull();
  const keys = await listApiKeys(SYSTEM);
  expect(keys).toMatchObject([
    { name: 'Billing', scope: 'full', hint: kept.token.slice(-4), lastUsedAt: null, revokedAt: null },
    { name: 'Shop', lastUsedAt: expect.any(Date), revokedAt: expect.any(Date) },
  ]);
  expect(JSON.stringify(keys)).not.toMatch(/hwk_|tokenHash/);
  expect(await db().auditEntry.count({ where: { action: 'apiKey.revoked' } })).toBe(1);
  await expect(revokeApiKey(SYSTEM, 'key_unknown')).rejects.toMatchObject({ code: 'not_found' });

  const fullKey = await actorOfToken(kept.token);
  for (const call of [
    () => createApiKey(fullKey, { name: 'Another' }),
    () => listApiKeys(fullKey),
    () => revokeApiKey(fullKey, kept.id),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: 'forbidden' });
  }
});
