import type { Actor } from '@/lib/access/actor';
import { authorize, type Permission, sees } from '@/lib/access/permissions';
import { notFound, parse } from '@/lib/errors';
import { reference } from '@/lib/operations/fields';
import { readRecovery } from './rows';

/** A recovery that spans subscribers does not exist as far as any one of them can tell. */
export async function reachRecovery(actor: Actor, permission: Permission, id: string) {
  const recovery = await readRecovery(actor, parse(reference, id));
  const subscriberId = recovery.subscriberId ?? '';
  if (!sees(actor, subscriberId)) throw notFound('Recovery');
  authorize(actor, permission, subscriberId);
  return recovery;
}

export const getRecovery = (actor: Actor, id: string) => reachRecovery(actor, 'read', id);
