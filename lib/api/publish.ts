import type { Context, Hono } from 'hono';
import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { fingerprint, idempotencyKey } from '@/lib/engine/idempotency';
import { HookwellError, invalid, isHookwellError, parse } from '@/lib/errors';
import { idFloor, timeOfId } from '@/lib/ids';
import { elementTexts, memberSpan, parseKeepingSource } from '@/lib/json-source';
import {
  MAX_BATCH_EVENTS,
  type Publish,
  type Published,
  publishEvent,
  publishEvents,
  type PublishInput,
} from '@/lib/operations/events/publish';
import { payloadText } from '@/lib/payload';
import { authenticate } from './authenticate';
import { withBody } from './publish-body';
import { readQuery } from './request';
import { withContent } from './wire';

const utf8 = new TextDecoder('utf-8', { fatal: true });

const NO_RETENTION = 'Hookwell keeps every event for as long as its RETENTION setting says.';

/** What the SDKs can send that the operation has no field for. */
export const sdkOnlyFields = z.looseObject({
  payloadRetentionPeriod: z.null(NO_RETENTION).optional(),
  payloadRetentionHours: z.null(NO_RETENTION).optional(),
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

function wantsContent(c: Context) {
  const { url } = c.req;
  // The usual cases need no parsing.
  if (!url.includes('?')) return true;
  if (url.endsWith('/msg?with_content=false')) return false;
  return (readQuery(c.req, publishQuery) as z.output<typeof publishQuery>).with_content;
}

let stamp = { prefix: '-', text: '' };

/** Writing a time is slow, and the events of one batch share a few. */
function timestampOf(id: string) {
  if (!id.startsWith(stamp.prefix)) stamp = { prefix: idFloor('msg', timeOfId(id)), text: timeOfId(id).toISOString() };
  return stamp.text;
}

function eventJson({ id, endpointCount, event }: Published, content: boolean) {
  const { uid: eventId, eventType, channels, tags, deliverAt } = event;
  const timestamp = timestampOf(id);
  const fields = JSON.stringify({ id, eventId, eventType, channels, tags, deliverAt, timestamp, endpointCount });
  const source = content ? payloadText(event.payload) : '{}';
  return `${fields.slice(0, -1)},"payload":${content && event.contentType ? JSON.stringify({ raw: source }) : source}}`;
}

const accepted = (json: string) => new Response(json, { status: 202, headers: { 'content-type': 'application/json' } });

/** Each event of a batch has a key of its own, so that a repeat adds only what the first request did not store. */
function idempotencyOf(c: Context, actor: Actor, body: Uint8Array) {
  const key = c.req.header('idempotency-key');
  if (!key) return () => undefined;
  const print = fingerprint(body);
  return (index = 0) => ({ key: idempotencyKey(actor, 'POST', c.req.path, `${key}\n${index}`), fingerprint: print });
}

function readBatch(source: string) {
  const span = asJson(() => memberSpan(source, 'messages'));
  parse(
    z.strictObject({ messages: z.string('Expected an array.') }),
    asJson(() => parseKeepingSource(source, 'messages')),
  );
  if (source[span![0]] !== '[') throw invalid('messages', 'Expected an array.');
  const messages = asJson(() => elementTexts(source.slice(...span!), MAX_BATCH_EVENTS + 1));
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

async function publisher(c: Context) {
  const actor = await authenticate(c.req.header('authorization'));
  authorize(actor, 'publish');
  return actor;
}

/** Apart from the other calls, since these must keep the payload's source text and never share a caller's transaction. */
export function addPublishRoutes(api: Hono) {
  api.post('/app/:app/msg', async (c) => {
    const actor = await publisher(c);
    const content = wantsContent(c);
    // Room for the other fields, and for a raw payload that is escaped throughout.
    return withBody(c, 3, async (body) => {
      const input = readMessage(asJson(() => utf8.decode(body)));
      const event = await publishEvent(actor, c.req.param('app'), input, idempotencyOf(c, actor, body)());
      return accepted(eventJson(event, content));
    });
  });

  api.post('/batch/msg', async (c) => {
    const actor = await publisher(c);
    const content = wantsContent(c);
    return withBody(c, 16, async (body) => {
      const idempotency = idempotencyOf(c, actor, body);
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
      return accepted(`{"data":[${answers.join(',')}]}`);
    });
  });
}
