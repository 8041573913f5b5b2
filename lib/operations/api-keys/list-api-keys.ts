import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db } from '@/lib/db/client';

/** Live keys, newest first, and then the revoked ones. */
export async function listApiKeys(actor: Actor) {
  authorize(actor, 'readInstall');
  return db().apiKey.findMany({
    orderBy: [{ revokedAt: { sort: 'desc', nulls: 'first' } }, { id: 'desc' }],
    omit: { tokenHash: true },
  });
}
