import { z } from 'zod';
import { MAX_BATCH_EVENTS, publishInput } from '@/lib/operations/events/publish';
import { reference } from '@/lib/operations/fields';
import { publishQuery as query, sdkOnlyFields } from '../publish';
import { route } from '../route';
import { eventAnswer } from './log-wire';

// These only describe the calls, with the schemas that lib/api/publish.ts checks them by.

const { eventType, eventId, channels, tags, deliverAt, application } = publishInput.shape;

const message = z.strictObject({
  eventType,
  payload: z.unknown().nonoptional().describe('Up to 1 MiB. Receivers get its source text, byte for byte.'),
  eventId: eventId.describe('Your own id. A repeat gets 409 for as long as the first event is kept.'),
  channels: channels.describe('An endpoint that has channels gets the event only if it shares one.'),
  tags: tags.describe('For finding the event later.'),
  deliverAt: deliverAt.describe('Holds the event until then, for up to a year.'),
  application: application.describe('Creates the subscriber if its uid is unknown.'),
  transformationsParams: sdkOnlyFields.shape.transformationsParams.describe(
    '`rawPayload` is sent in place of the payload, with the `content-type` in `headers`.',
  ),
});

const answer = z
  .object({ ...eventAnswer.shape, endpointCount: z.int().describe('How many endpoints matched.') })
  .meta({ title: 'PublishedEvent' });

export const publishRoutes = [
  route({
    method: 'POST',
    path: '/app/{app}/msg',
    name: 'message.create',
    summary: 'Publish an event',
    description: 'Answers once the event is committed. The event type need not be registered.',
    query,
    body: message,
    answer,
    statuses: [202],
  }),
  route({
    method: 'POST',
    path: '/batch/msg',
    name: 'message.createBatch',
    summary: 'Publish a batch',
    description:
      'Up to 1,000 events or 16 MiB, for any subscribers. The answer has an event or a `{code, detail}` error for each, in order; a refused event harms no other.',
    query,
    body: z.strictObject({
      messages: z.array(z.strictObject({ app: reference, ...message.shape })).max(MAX_BATCH_EVENTS),
    }),
    answer: z.object({ data: z.array(z.union([answer, z.object({ code: z.string(), detail: z.string() })])) }),
    statuses: [202],
  }),
];
