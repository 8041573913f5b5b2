import { z } from 'zod';
import { db, type Endpoint } from '@/lib/db/client';
import { MASK, openCredentials } from '@/lib/engine/credentials';
import type { IdPrefix } from '@/lib/ids';
import { presentEndpoint } from '../endpoints/present';
import { liveSecrets } from '../endpoints/secret-rules';

// A record is one line of an export or import: a subscriber with its endpoints, under the API's field names.

function endpointRecord(row: Endpoint, withCredentials: boolean) {
  const shown = presentEndpoint(row);
  const { secrets, ...credentials } = openCredentials(row);
  const { headers, basicAuth } = withCredentials ? credentials : shown;
  const [current, ...old] = liveSecrets(secrets);
  // A shared secret is known to the receiver anyway. A private key is known to nobody.
  const reveal = (secret: string) => (withCredentials || row.signatureScheme !== 'ed25519' ? secret : MASK);
  return {
    id: row.id,
    uid: row.uid,
    url: row.url,
    description: row.description,
    metadata: row.metadata,
    disabled: shown.disabled,
    paused: row.paused,
    eventTypes: row.eventTypes,
    channels: row.channels,
    payloadFilter: row.payloadFilter,
    signatureScheme: row.signatureScheme,
    customSignature: row.customSignature,
    secret: reveal(current!.secret),
    oldSecrets: old.map(({ secret, expiresAt }) => ({ secret: reveal(secret), expiresAt: new Date(expiresAt!) })),
    headers,
    basicAuth,
    contentType: row.contentType,
    retrySchedule: row.retrySchedule,
    timeoutSeconds: row.timeoutSeconds,
    throttleRate: row.throttleRate,
    ordered: row.ordered,
  };
}

export async function readRecords(ids: string[], withCredentials: boolean) {
  const subscribers = await db().subscriber.findMany({
    where: { id: { in: ids } },
    orderBy: { id: 'asc' },
    include: { endpoints: { where: { deletedAt: null }, orderBy: { id: 'asc' } } },
  });
  return subscribers.map(({ id, uid, name, metadata, alertEmails, paused, throttleRate, endpoints }) => ({
    ...{ id, uid, name, metadata, alertEmails, paused, throttleRate },
    endpoints: endpoints.map((endpoint) => endpointRecord(endpoint, withCredentials)),
  }));
}

export const hasMask = ({ secret, headers, basicAuth }: ReturnType<typeof endpointRecord>) =>
  [secret, ...Object.values(headers), ...Object.values(basicAuth ?? {})].includes(MASK);

/** An id to keep, since the publisher's backend may have stored it. */
export const keptId = (prefix: IdPrefix) =>
  z
    .string(`Put your own id in uid, as text.`)
    .trim()
    .regex(new RegExp(`^${prefix}_[0-9A-Za-z]{27}$`), `Expected ${prefix}_ and 27 characters. Put your own id in uid.`)
    .nullish();

/** SQL writes null for an empty column. Where null means nothing else, it counts as leaving the field out. */
export function withoutIdleNulls(fields: Record<string, unknown>, { shape }: z.ZodObject) {
  const idle = (name: string) => Object.hasOwn(shape, name) && !shape[name].safeParse(null).success;
  return Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== null || !idle(name)));
}
