import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { config } from '@/lib/config';
import { db } from '@/lib/db/client';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';

/** How far a new install has come towards its first webhook. `subscriber` is the one to try things with. */
export async function getSetupProgress(actor: Actor) {
  authorize(actor, 'readInstall');
  const own = { not: SYSTEM_SUBSCRIBER_ID };
  const [first, endpoint, apiKey, event] = await Promise.all([
    db().subscriber.findFirst({ where: { id: own, deletedAt: null }, orderBy: { id: 'asc' } }),
    db().endpoint.findFirst({
      where: { subscriberId: own, deletedAt: null, subscriber: { deletedAt: null } },
      select: { subscriber: true },
    }),
    db().apiKey.findFirst({ where: { revokedAt: null }, select: { id: true } }),
    db().event.findFirst({ where: { subscriberId: own, test: false }, select: { id: true }, orderBy: { id: 'desc' } }),
  ]);
  return {
    subscriber: endpoint?.subscriber ?? first,
    hasEndpoint: Boolean(endpoint),
    hasApiKey: Boolean(apiKey ?? config().API_KEY),
    hasEvent: Boolean(event),
  };
}

export type SetupProgress = Awaited<ReturnType<typeof getSetupProgress>>;
