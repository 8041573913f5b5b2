import { z } from 'zod';
import type { Endpoint } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { endpointFields } from '@/lib/operations/endpoints/fields';
import { SIGNATURE_SCHEMES } from '@/lib/signing/schemes';
import { JsonSource } from '../json';
import { anyJson, olderName, textMap, timestamps } from '../wire';

const names = z.array(z.string()).nullable();

export const endpointAnswer = z
  .object({
    id: z.string(),
    uid: z.string().nullable(),
    url: z.string().describe('A password in it is masked.'),
    description: z.string(),
    metadata: textMap,
    eventTypes: names.describe('Null means all.'),
    channels: names.describe('Null means all.'),
    payloadFilter: anyJson.nullable(),
    disabled: z.boolean(),
    disabledReason: z.enum(['manual', 'gone', 'failing']).nullable(),
    failingSince: z.date().nullable().describe('The start of the present run of unbroken failures.'),
    paused: z.boolean(),
    ordered: z.boolean(),
    throttleRate: z.int().nullable(),
    retrySchedule: z.string().nullable(),
    timeoutSeconds: z.int().nullable(),
    contentType: z.enum(['json', 'form']),
    signatureScheme: z.enum(SIGNATURE_SCHEMES),
    customSignature: z.record(z.string(), z.unknown()).nullable(),
    ...timestamps,
    filterTypes: olderName(names, 'eventTypes'),
    rateLimit: olderName(z.int().nullable(), 'throttleRate'),
    version: z.literal(1).meta({ deprecated: true }),
  })
  .meta({ title: 'Endpoint' });

export function presentEndpoint(
  endpoint: Pick<Endpoint, 'eventTypes' | 'channels' | 'payloadFilter' | 'throttleRate' | 'disabledReason'>,
) {
  const eventTypes = endpoint.eventTypes.length > 0 ? endpoint.eventTypes : null;
  return endpointAnswer.parse({
    ...endpoint,
    disabled: endpoint.disabledReason !== null,
    eventTypes,
    channels: endpoint.channels.length > 0 ? endpoint.channels : null,
    payloadFilter: endpoint.payloadFilter && new JsonSource(endpoint.payloadFilter),
    filterTypes: eventTypes,
    rateLimit: endpoint.throttleRate,
    version: 1,
  });
}

const older = z.object({
  filterTypes: olderName(endpointFields.shape.eventTypes, 'eventTypes'),
  rateLimit: olderName(endpointFields.shape.throttleRate, 'throttleRate'),
  version: z.literal(1, 'Endpoints have no versions: send 1 or nothing.').nullish().meta({ deprecated: true }),
});

const NOTES: Partial<Record<keyof typeof endpointFields.shape, string>> = {
  url: 'Credentials in it are sent as Basic auth.',
  uid: 'Your own id for this endpoint. It works in a path wherever the id does.',
  disabled: 'Its deliveries are skipped, and can be recovered later.',
  paused: 'Its deliveries wait without spending attempts.',
  eventTypes: 'Names, or wildcards such as `invoice.*`. Null means all.',
  channels: 'It gets only events that share one. Null means all.',
  payloadFilter: 'A MongoDB-style query that the payload must match.',
  secret: 'Generated when left out.',
  headers: 'Sent with every request.',
  basicAuth: 'Basic auth credentials, as an alternative to putting them in the URL.',
  customSignature: 'The layout of the signature, when `signatureScheme` is `custom`.',
  contentType: '`form` sends `payload=<JSON>`.',
  retrySchedule: 'Waits between attempts, such as `5s,2m,1h`, or `none`.',
  throttleRate: 'The most requests a second.',
  ordered: 'Sends one event at a time, in the order of publishing.',
};

/** An operation's schema as the API documents it: described, and with the names of the 1.x SDKs. */
export function onWire<Shape extends Record<string, z.ZodType>>({ shape }: { shape: Shape }) {
  const described = Object.entries(shape).map(([name, field]) => {
    const note = NOTES[name as keyof typeof NOTES];
    return [name, note ? field.describe(note) : field];
  });
  return z.strictObject({ ...(Object.fromEntries(described) as Shape), ...older.shape });
}

/** Where a field comes under both its names, the newer wins. */
export function withNewerNames<Body extends z.input<typeof older>>(body: Body) {
  parse(older, body);
  const { filterTypes, rateLimit, version, ...input } = body;
  return { eventTypes: filterTypes, throttleRate: rateLimit, ...input };
}
