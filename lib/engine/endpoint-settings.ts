import { config } from '@/lib/config';
import type { Endpoint } from '@/lib/db/client';
import { parseSchedule } from '@/lib/duration';
import { invalid } from '@/lib/errors';
import { log } from '@/lib/log';
import type { CustomSignature, SignatureScheme } from '@/lib/signing/schemes';
import { createSigner, type Signer } from '@/lib/signing/sign';
import { openCredentials } from './credentials';
import type { Field } from './payload-field';
import { compileFilter, type Filter } from './payload-filter';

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
  filter?: Filter;
  /** Its share of the cache, where an ordinary endpoint counts as one. */
  weight: number;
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

/**
 * Compiled at first use. One that no longer compiles cannot say which events are wanted, so each is queued and its
 * attempts fail with the reason: nothing is lost or sent unasked, and the endpoint's owners hear of it.
 */
function storedFilter(endpointId: string, text: string) {
  let compiled: Filter | Error | undefined;
  function compile() {
    try {
      return compileFilter(text);
    } catch (error) {
      log().error({ err: error, endpointId }, "An endpoint's payload filter is not valid");
      return invalid(
        'payloadFilter',
        `The stored filter is not valid. Correct or remove it. ${(error as Error).message}`,
      );
    }
  }
  return {
    *test(payload: Field) {
      if (!compiled) {
        compiled = compile();
        yield;
      }
      return compiled instanceof Error || (yield* compiled(payload));
    },
    assertValid() {
      if ((compiled ??= compile()) instanceof Error) throw compiled;
    },
  };
}

export function endpointSettings(row: EndpointRow, subscriber: Owner): EndpointSettings {
  let secrets: Secrets | undefined;
  const filter = row.payloadFilter ? storedFilter(row.id, row.payloadFilter) : undefined;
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
    filter: filter?.test,
    weight: 1 + ((row.payloadFilter?.length ?? 0) >> 6) + (row.eventTypes.length >> 5),
    secrets() {
      filter?.assertValid();
      return (secrets ??= openSecrets(row));
    },
  };
}
