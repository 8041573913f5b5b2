import { z } from 'zod';
import { eventTypeName, label, reference, time, uid } from '@/lib/operations/fields';
import { subscriberInput } from '@/lib/operations/subscribers/fields';
import { route } from '../route';
import { withContent } from '../wire';
import { eventAnswer } from './log-wire';

const message = z.strictObject({
  eventType: eventTypeName,
  payload: z.record(z.string(), z.unknown()).describe('Up to 1 MiB. Receivers get its source text, byte for byte.'),
  eventId: uid('msg').nullish().describe('Your own id. A repeat gets 409 for as long as the first event is kept.'),
  channels: z.array(label).nullish(),
  tags: z.array(label).nullish(),
  deliverAt: time.nullish(),
  application: subscriberInput.nullish(),
});

const answer = z.object({ ...eventAnswer.shape, endpointCount: z.int() }).meta({ title: 'PublishedEvent' });
const query = z.strictObject({ with_content: withContent });

export const publishRoutes = [
  route({
    method: 'POST',
    path: '/app/{app}/msg',
    name: 'message.create',
    summary: 'Publish an event',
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
    query,
    body: z.strictObject({ messages: z.array(message.extend({ app: reference })) }),
    answer: z.object({ data: z.array(answer) }),
    statuses: [202],
  }),
];
