import { LRUCache } from 'lru-cache';
import { batcher } from '@/lib/batcher';
import { afterCommit, query, queryAlone, sql } from '@/lib/db/client';
import { notFound } from '@/lib/errors';
import { once } from '@/lib/once';
import { type EndpointRow, type EndpointSettings, endpointSettings, type Owner } from './endpoint-settings';
import { wakeJob } from './wake';

export type { EndpointSettings };

export interface SubscriberSettings extends Owner {
  installVersion: number;
  /** Without the deleted ones. */
  endpoints: Map<string, EndpointSettings>;
}

type Row = Owner & { uid: string | null; installVersion: number; endpoints: EndpointRow[] | null };

/** One statement, so that the version belongs to the endpoints that come with it. */
async function read(references: string[], run: typeof query) {
  const rows = await run<Row>(sql`
    select s.id, s.uid, s.settings_version + i.settings_version as version, i.settings_version as "installVersion",
      s.paused or i.paused as paused, s.throttle_rate as "throttleRate",
      (select json_agg(e order by e.id) from (
        select id, url, event_types as "eventTypes", channels, payload_filter as "payloadFilter",
          signature_scheme as "signatureScheme", custom_signature as "customSignature", content_type as "contentType",
          sealed_credentials as "sealedCredentials", retry_schedule as "retrySchedule",
          timeout_seconds as "timeoutSeconds", throttle_rate as "throttleRate", ordered, paused,
          disabled_reason as "disabledReason"
        from hookwell.endpoint where subscriber_id = s.id and deleted_at is null) e) as endpoints
    from hookwell.subscriber s, hookwell.install i
    where (s.id = any(${references}) or s.uid = any(${references})) and s.deleted_at is null and i.id = 1`);
  const found = new Map<string | null, SubscriberSettings>();
  for (const { uid, endpoints, ...owner } of rows) {
    const compiled = new Map(endpoints?.map((endpoint) => [endpoint.id, endpointSettings(endpoint, owner)]));
    const settings = { ...owner, endpoints: compiled };
    found.set(owner.id, settings).set(uid, settings);
  }
  return references.map((reference) => found.get(reference));
}

/** A subscriber's settings as they are now, by id or uid. */
export async function currentSettings(reference: string) {
  const [settings] = await read([reference], query);
  if (!settings) throw notFound('Subscriber');
  return settings;
}

// Sized in ordinary endpoints. An entry may be stale: the statements that accept and claim check its version.
const cache = once(
  'settings',
  () =>
    new LRUCache<string, SubscriberSettings>({
      maxSize: 60_000,
      sizeCalculation: ({ endpoints }) => [...endpoints.values()].reduce((sum, { weight }) => sum + weight, 1),
    }),
);

export const cachedSettings = (reference: string) => cache().get(reference);

export const forgetSettings = (reference: string) => void cache().delete(reference);

/** Reads afresh into the cache. Gives nothing for an unknown or deleted subscriber. */
export const loadSettings = batcher<string, SubscriberSettings | undefined>({
  async run(references) {
    const loaded = await read(references, queryAlone);
    references.forEach((reference, index) => cache().set(reference, loaded[index]));
    return loaded;
  },
});

/** The version of the subscriber whose id is `column`, for comparing with a cached one. */
export const versionOf = (column: ReturnType<typeof sql>) => sql`
  (select settings_version from hookwell.subscriber where id = ${column})
  + (select settings_version from hookwell.install where id = 1)`;

/** Call it first in a transaction that changes a subscriber or its endpoints. It also locks the subscriber's row. */
export async function settingsChanged(subscriberId: string) {
  await query(sql`update hookwell.subscriber set settings_version = settings_version + 1 where id = ${subscriberId}`);
  await afterCommit(() => {
    forgetSettings(subscriberId);
    wakeJob('deliveries');
  });
}

/** The same for what affects every subscriber: the pause of all sending, and event types. */
export async function installSettingsChanged() {
  await query(sql`update hookwell.install set settings_version = settings_version + 1`);
  await afterCommit(() => {
    cache().clear();
    wakeJob('deliveries');
  });
}
