import type { Actor } from '@/lib/access/actor';
import { reachEndpoint } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { afterCommit, db, transaction } from '@/lib/db/client';
import { wakeJob } from '@/lib/engine/wake';
import { HookwellError } from '@/lib/errors';
import { newId } from '@/lib/ids';
import type { Counted } from '@/lib/operations/deliveries/counted';
import type { DeliveryFilterInput } from '@/lib/operations/deliveries/filter';
import { limitSubscriber } from '@/lib/operations/deliveries/limits';
import { plainFilter } from '@/lib/operations/deliveries/reach-filter';
import { countSelection } from './count-recovery';
import { readRecovery } from './rows';
import { reachSelection, type RecoveryOptions } from './selection';

/** Checks and counts a recovery, which can take long. Given an earlier count, it takes only what that counted. */
export async function planRecovery(
  actor: Actor,
  which: DeliveryFilterInput,
  options: RecoveryOptions = {},
  earlier?: Counted,
) {
  const selection = await reachSelection(actor, which, options);
  const { subscriber, endpoint } = selection.filter;
  if (subscriber && endpoint && (await reachEndpoint(actor, 'resend', { subscriber, endpoint })).disabledReason) {
    throw new HookwellError('conflict', 'The endpoint is disabled. Enable it, then recover.');
  }
  await limitSubscriber(actor, 'recovery', subscriber);
  const { filter, counted } = await countSelection(selection, earlier);
  return { actor, selection: { ...selection, filter: plainFilter(filter) }, counted };
}

/** Stores a recovery, which `advanceRecoveries` then carries out. */
export function storeRecovery({ actor, selection, counted }: Awaited<ReturnType<typeof planRecovery>>) {
  const { total: expected, at: countedAt } = counted;
  const id = newId('qtask');
  const subscriberId = selection.filter.subscriber ?? null;
  return transaction(async () => {
    await db().recovery.create({
      data: { ...selection, id, subscriberId, expected, countedAt, createdBy: actor.label },
    });
    await audit(actor, 'recovery.started', { subscriberId, targetId: id, detail: { ...selection, expected } });
    await afterCommit(() => wakeJob('recoveries'));
    return readRecovery(actor, id);
  });
}

export async function startRecovery(
  actor: Actor,
  which: DeliveryFilterInput,
  options: RecoveryOptions = {},
  earlier?: Counted,
) {
  return storeRecovery(await planRecovery(actor, which, options, earlier));
}
