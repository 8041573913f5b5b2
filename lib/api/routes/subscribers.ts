import { z } from 'zod';
import type { Subscriber } from '@/lib/db/client';
import { text } from '@/lib/operations/fields';
import { createSubscriber, ensureSubscriber, subscriberInput } from '@/lib/operations/subscribers/create-subscriber';
import { deleteSubscriber } from '@/lib/operations/subscribers/delete-subscriber';
import { getSubscriber } from '@/lib/operations/subscribers/get-subscriber';
import { listSubscribers } from '@/lib/operations/subscribers/list-subscribers';
import { updateSubscriber, updateSubscriberInput } from '@/lib/operations/subscribers/update-subscriber';
import { upsertSubscriber } from '@/lib/operations/subscribers/upsert-subscriber';
import { route } from '../route';
import { flag, listed, listOf, olderName, pageQuery, textMap, timestamps } from '../wire';

const answer = z
  .object({
    id: z.string(),
    uid: z.string().nullable(),
    name: z.string(),
    metadata: textMap,
    alertEmails: z.array(z.string()),
    paused: z.boolean(),
    throttleRate: z.int().nullable(),
    rateLimit: olderName(z.int().nullable(), 'throttleRate'),
    ...timestamps,
  })
  .meta({ title: 'Subscriber' });

const present = (subscriber: Subscriber) => answer.parse({ ...subscriber, rateLimit: subscriber.throttleRate });

export const subscriberRoutes = [
  route({
    method: 'GET',
    path: '/app',
    name: 'application.list',
    summary: 'List subscribers',
    query: pageQuery.extend({
      search: text(256).optional().describe('Part of a name or uid.'),
      exclude_apps_with_no_endpoints: flag.optional(),
      exclude_apps_with_disabled_endpoints: flag.optional().describe('Those whose endpoints are all disabled.'),
      exclude_apps_with_svix_play_endpoints: flag
        .refine((asked) => !asked, 'Hookwell has no such endpoints.')
        .optional()
        .describe('Not supported.'),
    }),
    answer: listOf(answer),
    async run({ actor, query }) {
      const { exclude_apps_with_no_endpoints: withEndpoints, exclude_apps_with_disabled_endpoints: withoutDisabled } =
        query;
      return listed(await listSubscribers(actor, { ...query, withEndpoints, withoutDisabled }), present);
    },
  }),
  route({
    method: 'POST',
    path: '/app',
    name: 'application.create',
    summary: 'Create a subscriber',
    query: z.strictObject({
      get_if_exists: flag.optional().describe('Answers 200 with the subscriber that has this uid, instead of 409.'),
    }),
    body: subscriberInput,
    answer,
    statuses: [201, 200],
    async run({ actor, query, body, setStatus }) {
      if (!query.get_if_exists || body.uid == null) return present(await createSubscriber(actor, body));
      const { subscriber, created } = await ensureSubscriber(actor, body);
      if (!created) setStatus(200);
      return present(subscriber);
    },
  }),
  route({
    method: 'GET',
    path: '/app/{app}',
    name: 'application.get',
    summary: 'Get a subscriber',
    answer,
    run: async ({ actor, params }) => present(await getSubscriber(actor, params.app)),
  }),
  route({
    method: 'PUT',
    path: '/app/{app}',
    name: 'application.upsert',
    summary: 'Create or replace a subscriber',
    description: 'An unknown uid in the path creates one. `uid`, `alertEmails` and `paused` stay when left out.',
    body: subscriberInput,
    answer,
    statuses: [200, 201],
    async run({ actor, params, body, setStatus }) {
      const { subscriber, created } = await upsertSubscriber(actor, params.app, body);
      if (created) setStatus(201);
      return present(subscriber);
    },
  }),
  route({
    method: 'PATCH',
    path: '/app/{app}',
    name: 'application.patch',
    summary: 'Change a subscriber',
    description: 'Only the given fields change.',
    body: updateSubscriberInput,
    answer,
    run: async ({ actor, params, body }) => present(await updateSubscriber(actor, params.app, body)),
  }),
  route({
    method: 'DELETE',
    path: '/app/{app}',
    name: 'application.delete',
    summary: 'Delete a subscriber',
    description: 'Sending and portal access end at once. Its events and endpoints are then erased in the background.',
    run: ({ actor, params }) => deleteSubscriber(actor, params.app),
  }),
];
