import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { config } from '@/lib/config';
import { fingerprint, idempotencyKey } from '@/lib/engine/idempotency';
import { HookwellError, invalid, isHookwellError, parse } from '@/lib/errors';
import { idFloor, timeOfId } from '@/lib/ids';
import { elementTexts, parseKeepingSource } from '@/lib/json-source';
import {
  MAX_BATCH_EVENTS,
  type Publish,
  type Published,
  publishEvent,
  publishEvents,
  type PublishInput,
} from '@/lib/operations/events/publish';
import { DAY, HOUR } from '@/lib/operations/retention/periods';
import { payloadText } from '@/lib/payload';
import type { Answer } from './answer';
import { authenticate } from './authenticate';
import { type WithBody, withBody } from './publish-body';
import { readQuery } from './request';
import { withContent } from './wire';

export interface PublishRequest extends WithBody {
  /** The id or uid in the path. A batch has none. */
  subscriber?: string;
  /** With its question mark, or empty. */
  query: string;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The longest that the publisher wants a payload kept. Some SDKs send 90 days unasked. */
const retentionBound = (unitMs: number) =>
  z
    .int()
    .refine(
      (units) => units * unitMs >= config().RETENTION,
      'Hookwell keeps every event for as long as its RETENTION setting says, which is longer than this.',
    )
    .nullish();

/** What the SDKs can send that the operation has no field for. */
export const sdkOnlyFields = z.looseObject({
  payloadRetentionPeriod: retentionBound(DAY),
  payloadRetentionHours: retentionBound(HOUR),
  transformationsParams: z
    .strictObject({
      rawPayload: z.string().optional(),
      headers: z.record(z.string().regex(/^content-type$/i, 'Only content-type can be set.'), z.string()).nullish(),
    })
    .nullish(),
});

export const publishQuery = z.strictObject({ with_content: withContent });

const notJson = () => new HookwellError('invalid', 'The body is not a JSON object in UTF-8.');

function asJson<T>(read: () => T) {
  try {
    return read();
  } catch {
    // The parser's own message quotes the body.
    throw notJson();
  }
}

/** A message's fields, with its payload still as source text. */
function readMessage(source: string): PublishInput & { app?: unknown } {
  const fields = asJson(() => parseKeepingSource(source, 'payload'));
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) throw notJson();
  if ('contentType' in fields)
    throw invalid('contentType', 'Set it in transformationsParams.headers, with a rawPayload.');
  if (!('transformationsParams' in fields || 'payloadRetentionPeriod' in fields || 'payloadRetentionHours' in fields)) {
    return fields as PublishInput;
  }
  const {
    transformationsParams,
    payloadRetentionPeriod: _period,
    payloadRetentionHours: _hours,
    ...input
  } = parse(sdkOnlyFields, fields);
  const { rawPayload, headers } = transformationsParams ?? {};
  const [contentType] = Object.values(headers ?? {});
  if (rawPayload === undefined && contentType)
    throw invalid('transformationsParams.headers', 'This needs a rawPayload.');
  const raw = rawPayload !== undefined && { payload: rawPayload, contentType: contentType ?? 'application/json' };
  return { ...input, ...raw } as PublishInput;
}

function wantsContent(query: string) {
  // The usual cases need no parsing.
  if (query === '') return true;
  if (query === '?with_content=false') return false;
  return (readQuery(query, publishQuery) as z.output<typeof publishQuery>).with_content;
}

let stamp = { prefix: '-', text: '' };

/** Writing a time is slow, and the events of one batch share a few. */
function timestampOf(id: string) {
  if (!id.startsWith(stamp.prefix)) stamp = { prefix: idFloor('msg', timeOfId(id)), text: timeOfId(id).toISOString() };
  return stamp.text;
}

const json = (value: unknown) => (value === null ? 'null' : JSON.stringify(value));

function eventJson({ id, endpointCount, event }: Published, content: boolean) {
  const { uid, eventType, channels, tags, deliverAt } = event;
  const source = content ? payloadText(event.payload) : '{}';
  return (
    `{"id":"${id}","eventId":${json(uid)},"eventType":${json(eventType)},"channels":${json(channels)},` +
    `"tags":${json(tags)},"deliverAt":${json(deliverAt)},"timestamp":"${timestampOf(id)}",` +
    `"endpointCount":${endpointCount},"payload":${content && event.contentType ? json({ raw: source }) : source}}`
  );
}

/** Each event of a batch has a key of its own, so that a repeat adds only what the first request did not store. */
function idempotencyOf({ headers, subscriber }: PublishRequest, actor: Actor, body: Uint8Array) {
  const key = headers['idempotency-key'];
  if (!key) return () => undefined;
  const path = subscriber ? `/api/v1/app/${subscriber}/msg` : '/api/v1/batch/msg';
  const print = fingerprint(body);
  return (index = 0) => ({ key: idempotencyKey(actor, 'POST', path, `${key}\n${index}`), fingerprint: print });
}

const batchEnvelope = z.strictObject({
  messages: z.string('Expected an array.').startsWith('[', 'Expected an array.'),
});

function readBatch(source: string) {
  const envelope = parse(
    batchEnvelope,
    asJson(() => parseKeepingSource(source, 'messages')),
  );
  const messages = asJson(() => elementTexts(envelope.messages, MAX_BATCH_EVENTS + 1));
  if (messages.length <= MAX_BATCH_EVENTS) return messages;
  throw new HookwellError('too_large', `A batch may have ${MAX_BATCH_EVENTS} events.`);
}

function readBatchMessage(source: string): Publish | HookwellError {
  try {
    const { app, ...input } = readMessage(source);
    if (typeof app !== 'string') return invalid('app', "Give the subscriber's id or uid.");
    return { subscriber: app, input };
  } catch (error) {
    if (!isHookwellError(error)) throw error;
    return error;
  }
}

async function publishOne(actor: Actor, request: PublishRequest, body: Uint8Array, content: boolean) {
  const input = readMessage(asJson(() => utf8.decode(body)));
  const idempotency = idempotencyOf(request, actor, body);
  return eventJson(await publishEvent(actor, request.subscriber!, input, idempotency()), content);
}

async function publishBatch(actor: Actor, request: PublishRequest, body: Uint8Array, content: boolean) {
  const idempotency = idempotencyOf(request, actor, body);
  const messages = readBatch(asJson(() => utf8.decode(body))).map(readBatchMessage);
  const results = await publishEvents(
    actor,
    messages.flatMap((message, index) =>
      message instanceof Error ? [] : { ...message, idempotency: idempotency(index) },
    ),
  );
  let next = 0;
  const answers = messages.map((message) => {
    const result = message instanceof Error ? message : results[next++]!;
    if (!(result instanceof Error)) return eventJson(result, content);
    return JSON.stringify({ code: result.code, detail: result.message });
  });
  return `{"data":[${answers.join(',')}]}`;
}

/** Apart from the other calls, since it must keep the payload's source text and never share a caller's transaction. */
export async function answerPublish(request: PublishRequest): Promise<Answer> {
  const actor = await authenticate(request.headers.authorization);
  authorize(actor, 'publish');
  const content = wantsContent(request.query);
  // One event's limit has room for the other fields, and for a raw payload that is escaped throughout.
  const [publish, maxMiB] = request.subscriber === undefined ? [publishBatch, 16] : [publishOne, 3];
  return { status: 202, json: await withBody(request, maxMiB, (body) => publish(actor, request, body, content)) };
}
