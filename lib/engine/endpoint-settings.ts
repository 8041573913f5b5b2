import { config } from '@/lib/config';
import type { Endpoint } from '@/lib/db/client';
import { parseSchedule } from '@/lib/duration';
import type { CustomSignature, SignatureScheme } from '@/lib/signing/schemes';
import { createSigner, type Signer } from '@/lib/signing/sign';
import { openCredentials } from './credentials';
import { compileFilter } from './payload-filter';

export type EndpointRow = Pick<
  Endpoint,
  | 'id'
  | 'url'
  | 'eventTypes'
  | 'channels'
  | 'payloadFilter'
  | 'signatureScheme'
  | 'customSignature'
  | 'contentType'
  | 'sealedCredentials'
  | 'retrySchedule'
  | 'timeoutSeconds'
  | 'throttleRate'
  | 'ordered'
  | 'paused'
  | 'disabledReason'
>;

export interface Owner {
  id: string;
  /** The subscriber's settings version plus the install's. Both only rise, so the sum changes when either does. */
  version: number;
  /** The subscriber, or all sending. */
  paused: boolean;
  throttleRate: number | null;
}

interface Secrets {
  sign: Signer;
  /** The custom headers and Basic auth. */
  headers: [name: string, value: string][];
  /** What to mask in a response, since receivers often echo their request. */
  hidden: string[];
}

/** An endpoint as the engine needs it, with all that can be worked out once. */
export interface EndpointSettings extends Pick<EndpointRow, 'id' | 'url' | 'eventTypes' | 'channels' | 'ordered'> {
  subscriber: Owner;
  throttleRate: number | null;
  disabled: boolean;
  paused: boolean;
  /** Ordered or throttled: each claim must pass its gate. */
  gated: boolean;
  form: boolean;
  schedule: number[];
  timeoutMs: number;
  filter?: (payload: unknown) => boolean;
  /** Opened at first use: most loads send nothing, and a fault here must fail only this endpoint's attempts. */
  secrets(): Secrets;
}

// Masking anything shorter would riddle ordinary responses.
const SHORTEST_HIDDEN = 6;

function openSecrets(row: EndpointRow): Secrets {
  const { secrets, headers, basicAuth } = openCredentials(row);
  if (basicAuth) {
    headers.authorization = `Basic ${Buffer.from(`${basicAuth.username}:${basicAuth.password}`).toString('base64')}`;
  }
  const values = Object.values(headers).flatMap((value) => [value, value.split(' ').at(-1)!]);
  const hidden = [...values, basicAuth?.password ?? '', ...secrets.map(({ secret }) => secret)];
  const scheme = row.signatureScheme as SignatureScheme;
  return {
    sign: createSigner({ scheme, custom: row.customSignature as CustomSignature | null, endpointId: row.id, secrets }),
    headers: Object.entries(headers),
    hidden: [...new Set(hidden)].filter((value) => value.length >= SHORTEST_HIDDEN),
  };
}

export function endpointSettings(row: EndpointRow, subscriber: Owner): EndpointSettings {
  let secrets: Secrets | undefined;
  return {
    id: row.id,
    url: row.url,
    eventTypes: row.eventTypes,
    channels: row.channels,
    ordered: row.ordered,
    throttleRate: row.throttleRate,
    subscriber,
    disabled: row.disabledReason !== null,
    paused: row.paused || subscriber.paused,
    gated: row.ordered || row.throttleRate !== null || subscriber.throttleRate !== null,
    form: row.contentType === 'form',
    schedule: (row.retrySchedule && parseSchedule(row.retrySchedule)) || config().RETRY_SCHEDULE,
    timeoutMs: row.timeoutSeconds ? row.timeoutSeconds * 1000 : config().REQUEST_TIMEOUT,
    filter: row.payloadFilter ? compileFilter(row.payloadFilter) : undefined,
    secrets: () => (secrets ??= openSecrets(row)),
  };
}
