import { z } from 'zod';
import { checkHealth } from '@/lib/operations/health';
import { route } from '../route';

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
];
