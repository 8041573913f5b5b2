import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db, defined, transaction } from '@/lib/db/client';
import { isUniqueViolation } from '@/lib/db/errors';
import { settingsChanged } from '@/lib/engine/settings';
import { notFound, parse } from '@/lib/errors';
import { columnsOf, subscriberInput, uidTaken } from './fields';
import { reachCustomer } from './get-subscriber';

export const updateSubscriberInput = subscriberInput.partial();

/** Changes the fields that are given. A subscriber's own people may change only its alert addresses. */
export async function updateSubscriber(actor: Actor, reference: string, input: z.input<typeof updateSubscriberInput>) {
  const onlyAlerts = Object.keys(defined(input ?? {})).every((field) => field === 'alertEmails');
  const { id } = await reachCustomer(actor, onlyAlerts ? 'manageAlerts' : 'manageSubscribers', reference);
  const changes = columnsOf(parse(updateSubscriberInput, input));
  return transaction(async () => {
    await settingsChanged(id);
    const [subscriber] = await db()
      .subscriber.updateManyAndReturn({ where: { id, deletedAt: null }, data: { ...changes, updatedAt: new Date() } })
      .catch((error) => Promise.reject(isUniqueViolation(error) ? uidTaken() : error));
    if (!subscriber) throw notFound('Subscriber');
    const detail = { fields: Object.keys(changes), paused: changes.paused };
    await audit(actor, 'subscriber.updated', { subscriberId: id, targetId: id, detail });
    return subscriber;
  });
}
