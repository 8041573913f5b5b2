import { z } from 'zod';
import { parse } from '@/lib/errors';
import { deliveryFilter } from '@/lib/operations/deliveries/filter';
import { filterOfStatus } from '@/lib/operations/deliveries/list-endpoint-deliveries';
import { reference, time } from '@/lib/operations/fields';
import { cancelRecovery } from '@/lib/operations/recoveries/cancel-recovery';
import { countRecovery } from '@/lib/operations/recoveries/count-recovery';
import { getRecovery } from '@/lib/operations/recoveries/get-recovery';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import type { RecoveryRow } from '@/lib/operations/recoveries/rows';
import { recoveryOptions } from '@/lib/operations/recoveries/selection';
import { planRecovery, storeRecovery } from '@/lib/operations/recoveries/start-recovery';
import { route } from '../route';
import { endpointRef, listed, listOf, pageQuery, timestamps } from '../wire';
import { filterField, statusNamed, statusNumber } from './log-wire';

type Kind = RecoveryRow['kind'];

const TASKS = {
  recover: 'endpoint.recover',
  replayMissing: 'endpoint.replay',
  bulkReplay: 'endpoint.bulk-replay',
} as const;

/** A recovery never fails: it goes on after any fault. */
const STATES: Record<'running' | 'finished' | 'failed', RecoveryRow['status'][]> = {
  running: ['queueing', 'sending', 'cancelling'],
  finished: ['finished', 'cancelled'],
  failed: [],
};

const answer = z
  .object({
    id: z.string(),
    task: z.enum(TASKS),
    status: z.enum(['running', 'finished']).describe('It has finished once each delivery has had one attempt.'),
    data: z.object({
      appId: z.string().nullable().describe('Null when it spans subscribers.'),
      total: z.int(),
      messagesSent: z.int().describe('Delivered and failed together.'),
      delivered: z.int(),
      failed: z.int().describe('Undelivered ones go on with a fresh retry schedule. Delivered ones stay delivered.'),
      remaining: z.int(),
      notSent: z.int().describe('Skipped while they waited, as by disabling, or taken back by cancelling.'),
      cancelled: z.boolean(),
    }),
    ...timestamps,
  })
  .meta({ title: 'Recovery' });

function present(recovery: RecoveryRow): z.output<typeof answer> {
  const { id, subscriberId: appId, total, delivered, failed, remaining, notSent, createdAt, updatedAt } = recovery;
  const cancelled = recovery.status === 'cancelling' || recovery.status === 'cancelled';
  const data = { appId, total, messagesSent: delivered + failed, delivered, failed, remaining, notSent, cancelled };
  return { id, task: TASKS[recovery.kind], status: recovery.done ? 'finished' : 'running', data, createdAt, updatedAt };
}

const period = z.strictObject({ since: time.describe('Of publishing.'), until: time.nullish() });

const { eventTypes, channel, tag, statusCodeClass } = deliveryFilter.shape;
const bulkFilter = period.extend({ eventTypes, channel, tag, statusCodeClass, status: statusNumber.nullish() });

function forEndpoint(kind: Kind, path: string, body: typeof period | typeof bulkFilter, summary: string) {
  return route({
    method: 'POST',
    path: `/app/{app}/endpoint/{endpoint}/${path}` as '/app/{app}/endpoint/{endpoint}',
    name: `endpoint.${kind}`,
    summary,
    body,
    answer,
    statuses: [202],
    prepare(call) {
      const { status, ...filter } = parse(body as typeof bulkFilter, call.body);
      const which = { ...filter, ...filterOfStatus(statusNamed(status)), ...endpointRef(call.params) };
      return planRecovery(call.actor, which, { kind });
    },
    run: async (_call, plan) => present(await storeRecovery(plan)),
  });
}

const selection = z.strictObject({
  filter: filterField,
  kind: recoveryOptions.shape.kind.describe(
    '`recover` takes what is not delivered, `bulkReplay` any status, and `replayMissing` only never-sent events.',
  ),
  includeMissing: recoveryOptions.shape.includeMissing.describe('Also takes never-sent events that match now.'),
});

export const recoveryRoutes = [
  forEndpoint('recover', 'recover', period, 'Recover failed, skipped and waiting deliveries'),
  forEndpoint('replayMissing', 'replay-missing', period, 'Send events that an endpoint never got'),
  forEndpoint('bulkReplay', 'bulk-replay', bulkFilter, "Send an endpoint's deliveries again"),
  route({
    method: 'POST',
    path: '/recovery',
    name: 'recovery.create',
    summary: 'Recover by filter',
    description: 'It may span subscribers. Disabled endpoints are left out.',
    body: selection,
    answer,
    statuses: [202],
    prepare({ actor, body }) {
      const { filter, ...options } = parse(selection, body);
      return planRecovery(actor, filter, options);
    },
    run: async (_call, plan) => present(await storeRecovery(plan)),
  }),
  route({
    method: 'POST',
    path: '/recovery/count',
    name: 'recovery.count',
    summary: 'Count what a recovery would send',
    body: selection,
    answer: z.object({
      total: z.int(),
      disabled: z.int().describe('Left out of the total, because their endpoints are disabled.'),
    }),
    prepare({ actor, body }) {
      const { filter, ...options } = parse(selection, body);
      return countRecovery(actor, filter, options);
    },
    run: async (_call, { total, disabled }) => ({ total, disabled: disabled.count }),
  }),
  route({
    method: 'POST',
    path: '/recovery/{task}/cancel',
    name: 'recovery.cancel',
    summary: 'Cancel a recovery',
    description: 'Unsent deliveries return to their former state.',
    answer,
    run: async ({ actor, params }) => present(await cancelRecovery(actor, params.task)),
  }),
  route({
    method: 'GET',
    path: '/background-task',
    name: 'backgroundTask.list',
    summary: 'List recoveries',
    query: pageQuery.extend({
      status: z.enum(['running', 'finished', 'failed']).optional(),
      task: z.string().optional().describe('`endpoint.recover`, `endpoint.replay` or `endpoint.bulk-replay`.'),
      subscriber: reference.optional().describe('An id or uid.'),
    }),
    answer: listOf(answer),
    async run({ actor, query: { status, task, ...query } }) {
      const kinds = task ? (Object.keys(TASKS) as Kind[]).filter((kind) => TASKS[kind] === task) : undefined;
      return listed(await listRecoveries(actor, { ...query, kinds, statuses: status && STATES[status] }), present);
    },
  }),
  route({
    method: 'GET',
    path: '/background-task/{task}',
    name: 'backgroundTask.get',
    summary: 'Get a recovery',
    answer,
    run: async ({ actor, params }) => present(await getRecovery(actor, params.task)),
  }),
];
