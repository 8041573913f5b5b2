import { z } from 'zod';
import { parse } from '@/lib/errors';
import { checkHealth } from '@/lib/operations/health';
import { getSending, pauseInput, setSendingPaused } from '@/lib/operations/install/sending';
import { answerMetrics } from '../metrics';
import { route } from '../route';

const sending = z
  .object({ paused: z.boolean(), sendingAddresses: z.array(z.string()).describe('As listed in the console.') })
  .meta({ title: 'Sending' });

export const installRoutes = [
  route({
    method: 'GET',
    path: '/health',
    name: 'health.get',
    summary: 'Check health',
    description: 'Answers 503 when the database does not.',
    open: true,
    answer: z.object({ status: z.literal('ok') }),
    run: () => checkHealth().then(() => ({ status: 'ok' as const })),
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
