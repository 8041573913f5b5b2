import type { Actor } from '@/lib/access/actor';
import type { Permission } from '@/lib/access/permissions';
import { type EndpointRef, reachEndpoint, reachSubscriber } from '@/lib/access/reach';
import { db, type Endpoint as EndpointRow, transaction } from '@/lib/db/client';
import { type Credentials, openCredentials, sealCredentials } from '@/lib/engine/credentials';
import { settingsChanged } from '@/lib/engine/settings';
import { recordSigningChange } from './signing-history';

/** Runs `work` in a transaction that holds the subscriber's lock, so that changes to its endpoints take turns. */
export function changeEndpoints<T>(
  actor: Actor,
  permission: Permission,
  subscriber: string,
  work: (subscriberId: string) => Promise<T>,
) {
  return transaction(async () => {
    const { id } = await reachSubscriber(actor, permission, subscriber);
    await settingsChanged(id);
    return work(id);
  });
}

/** The endpoint is read under the lock: its credentials are one value, and a stale copy would undo a rotation. */
export function changeEndpoint<T>(
  actor: Actor,
  permission: Permission,
  ref: EndpointRef,
  work: (endpoint: EndpointRow) => Promise<T>,
) {
  return changeEndpoints(actor, permission, ref.subscriber, async () =>
    work(await reachEndpoint(actor, permission, ref)),
  );
}

export async function saveSecrets(endpoint: EndpointRow, secrets: Credentials['secrets']) {
  const sealedCredentials = sealCredentials({ ...openCredentials(endpoint), secrets });
  const data = { sealedCredentials, updatedAt: new Date() };
  await recordSigningChange(endpoint, await db().endpoint.update({ where: { id: endpoint.id }, data }));
}

/** The column that records who paused an endpoint. */
export const pausedBy = ({ kind }: Actor) => ({ publisherPaused: kind !== 'member' && kind !== 'portal' });

export const subjectOf = ({ id, subscriberId }: EndpointRow) => ({ subscriberId, targetId: id });
