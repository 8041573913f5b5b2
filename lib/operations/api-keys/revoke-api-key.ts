import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { notFound, parse } from '@/lib/errors';
import { reference } from '../fields';

export async function revokeApiKey(actor: Actor, keyId: string) {
  authorize(actor, 'manageInstall');
  const id = parse(reference, keyId);
  await transaction(async () => {
    const key = await db().apiKey.findUnique({ where: { id } });
    if (!key) throw notFound('API key');
    const { count } = await db().apiKey.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    if (count > 0) await audit(actor, 'apiKey.revoked', { targetId: id, detail: { name: key.name } });
  });
}
