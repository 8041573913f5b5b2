import { z } from 'zod';
import { parse } from '@/lib/errors';
import { checkHealth, checkWorkerHealth } from '@/lib/operations/health';
import { getSending, pauseInput, setSendingPaused } from '@/lib/operations/install/sending';
import { answerMetrics } from '../metrics';
import { route } from '../route';

const sending = z
  .object({ paused: z.boolean(), sendingAddresses: z.array(z.string()).describe('As listed in the console.') })
  .meta({ title: 'Sending' });

const healthy = z.object({ status: z.literal('ok') });

export const installRoutes = [
  route({
    method: 'GET',
    path: '/health',
    name: 'health.get',
    summary: 'Check health',
    description: 'Answers 503, with the cause, when an event could not be accepted now.',
    open: true,
    answer: healthy.extend({ warning: z.string().optional().describe('Why events are accepted but not sent.') }),
    run: () => checkHealth(),
  }),
  route({
    method: 'GET',
    path: '/health/worker',
    name: 'health.getWorker',
    summary: 'Check that events are sent',
    description: 'Answers 503, with the cause, also when this process’s sending is stuck, or no worker runs anywhere.',
    open: true,
    answer: healthy,
    run: () => checkWorkerHealth(),
  }),
  route({
    method: 'GET',
    path: '/metrics',
    name: 'metrics.get',
    summary: 'Get Prometheus metrics',
    description: 'Counters belong to the process that answers, so scrape each process.',
    answer: z.string(),
    produces: 'text/plain',
    run: ({ actor }) => answerMetrics(actor),
  }),
  route({
    method: 'GET',
    path: '/sending',
    name: 'sending.get',
    summary: 'See whether sending is paused',
    answer: sending,
    run: ({ actor }) => getSending(actor),
  }),
  route({
    method: 'PUT',
    path: '/sending',
    name: 'sending.set',
    summary: 'Pause or resume all sending',
    description: 'Events are still accepted, and their deliveries wait without spending attempts.',
    body: pauseInput.strict(),
    answer: sending,
    async run({ actor, body }) {
      await setSendingPaused(actor, parse(pauseInput.strict(), body));
      return getSending(actor);
    },
  }),
];
