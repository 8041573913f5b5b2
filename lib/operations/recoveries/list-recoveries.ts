import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { defined, type Prisma, RecoveryKind, RecoveryStatus } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { reachFilter } from '@/lib/operations/deliveries/reach-filter';
import { reference } from '@/lib/operations/fields';
import { page, pageInput, seekBy } from '@/lib/operations/paging';
import { readRecoveries, type RecoveryRow } from './rows';

export const listRecoveriesInput = pageInput.extend({
  subscriber: reference.optional(),
  /** Only those that have something for this endpoint, each with only that endpoint's deliveries. */
  endpoint: reference.optional(),
  /** An empty list matches none. */
  statuses: z.array(z.enum(RecoveryStatus)).optional(),
  kinds: z.array(z.enum(RecoveryKind)).optional(),
  /** Only those that still run, or ended within the last minute. */
  current: z.boolean().optional(),
});

export async function listRecoveries(actor: Actor, input: z.input<typeof listRecoveriesInput> = {}) {
  const { statuses, kinds, ...options } = parse(listRecoveriesInput, input);
  const { subscriber, endpoint } = await reachFilter(actor, 'read', {
    subscriber: options.subscriber,
    endpoint: options.endpoint,
  });
  const where: Prisma.RecoveryWhereInput = defined({
    subscriberId: subscriber,
    status: statuses && { in: statuses },
    kind: kinds && { in: kinds },
    AND: endpoint
      ? { OR: [{ filter: { path: ['endpoint'], equals: endpoint } }, { counts: { some: { endpointId: endpoint } } }] }
      : undefined,
    OR: options.current
      ? [
          { status: { in: ['queueing', 'sending', 'cancelling'] } },
          { updatedAt: { gt: new Date(Date.now() - 60_000) } },
        ]
      : undefined,
  });
  return page<RecoveryRow>(
    options,
    ({ id }) => id,
    (seek) => readRecoveries(actor, seekBy('id', seek, where), endpoint),
  );
}
