import type { Actor } from '@/lib/access/actor';
import { db } from '@/lib/db/client';

/** An actor of its own, so that the audit log tells an import's changes from everyone else's. */
export const IMPORTER: Actor = { kind: 'system', id: 'import', label: 'hookwell import' };

const CHANGES = [
  'subscriber.updated',
  ...['updated', 'deleted', 'disabled', 'enabled', 'paused', 'resumed'].map((change) => `endpoint.${change}`),
  'secret.rotated',
  'secret.revoked',
];

/** The latest change to the subscriber or its endpoints, unless an import has come after it. */
export async function changedHere(subscriberId: string) {
  const latest = await db().auditEntry.findFirst({
    where: { subscriberId, OR: [{ action: { in: CHANGES } }, { actorId: IMPORTER.id }] },
    orderBy: { id: 'desc' },
  });
  return latest && latest.actorId !== IMPORTER.id ? latest : undefined;
}
