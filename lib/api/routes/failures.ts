import { z } from 'zod';
import { parse } from '@/lib/errors';
import { dismissDeliveries, dismissInput } from '@/lib/operations/deliveries/dismiss-deliveries';
import { exportDeliveries } from '@/lib/operations/deliveries/export-deliveries';
import { type FailureGroup, listFailures, listFailuresInput } from '@/lib/operations/failures/list-failures';
import { FAILURE_STATUSES } from '@/lib/operations/failures/unresolved';
import { eventTypeName, reference, time } from '@/lib/operations/fields';
import { CAUSES } from '@/lib/outbound/causes';
import { route } from '../route';
import { commaList, listed, listOf, pageQuery } from '../wire';
import { explanationOf, filterField } from './log-wire';

const group = z
  .object({
    appId: z.string().nullable().describe('When grouped by endpoint, as are the next three.'),
    appName: z.string().nullable(),
    endpointId: z.string().nullable(),
    url: z.string().nullable(),
    cause: z.enum(CAUSES).nullable().describe('The commonest one.'),
    count: z.int(),
    pending: z.int().describe('Have failed, and wait for a retry.'),
    failed: z.int().describe('Have exhausted their retries.'),
    skipped: z.int(),
    subscribers: z.int(),
    endpoints: z.int(),
    firstAt: z.date(),
    lastAt: z.date(),
    sample: z
      .object({
        msgId: z.string(),
        attemptId: z.string(),
        responseStatusCode: z.int(),
        response: z.string().nullable(),
        explanation: z.string(),
      })
      .nullable(),
    filter: z.record(z.string(), z.unknown()).describe('Names its deliveries, for a recovery or a dismissal.'),
  })
  .meta({ title: 'FailureGroup' });

function present({ endpoint, sample, ...counts }: FailureGroup) {
  return group.parse({
    ...counts,
    appId: endpoint?.subscriberId ?? null,
    appName: endpoint?.subscriberName ?? null,
    endpointId: endpoint?.id ?? null,
    url: endpoint?.url ?? null,
    sample: sample && {
      ...sample,
      msgId: sample.eventId,
      responseStatusCode: sample.statusCode,
      explanation: explanationOf(sample),
    },
  });
}

const which = {
  subscriber: reference.optional().describe('An id or uid.'),
  endpoint: reference.optional().describe('An id or, together with `subscriber`, a uid.'),
  status: commaList(z.enum(FAILURE_STATUSES)).optional(),
  cause: z.enum(CAUSES).optional(),
};

const dismissal = z.strictObject({ filter: filterField, ...dismissInput.shape });

export const failureRoutes = [
  route({
    method: 'GET',
    path: '/failure',
    name: 'failure.list',
    summary: 'List failure groups',
    description: 'Largest first. A group leaves the list once it is delivered or dismissed.',
    query: pageQuery.extend({ group_by: listFailuresInput.shape.groupBy, ...which }),
    answer: listOf(group),
    run: async ({ actor, query }) => listed(await listFailures(actor, { ...query, groupBy: query.group_by }), present),
  }),
  route({
    method: 'POST',
    path: '/failure/dismiss',
    name: 'failure.dismiss',
    summary: 'Dismiss failures',
    description: 'Takes failed and skipped deliveries off the list. They stay in the log, and can still be recovered.',
    body: dismissal,
    answer: z.object({ dismissed: z.int() }),
    prepare({ actor, body }) {
      const { filter, note } = parse(dismissal, body);
      return dismissDeliveries(actor, filter, { note });
    },
    run: async (_call, dismissed) => dismissed,
  }),
  route({
    method: 'GET',
    path: '/failure/export',
    name: 'failure.export',
    summary: 'Export failures as CSV',
    description: 'A row for each delivery that is neither delivered nor dismissed, newest first.',
    query: z.strictObject({
      ...which,
      event_types: commaList(eventTypeName).optional(),
      since: time.optional(),
      until: time.optional(),
    }),
    answer: z.string(),
    produces: 'text/csv',
    async run({ actor, query: { status: statuses, event_types: eventTypes, ...filter } }) {
      const csv = await exportDeliveries(actor, { ...filter, statuses, eventTypes, unresolved: true });
      const disposition = 'attachment; filename="failures.csv"';
      return new Response(csv, {
        headers: { 'content-type': 'text/csv; charset=utf-8', 'content-disposition': disposition },
      });
    },
  }),
];
