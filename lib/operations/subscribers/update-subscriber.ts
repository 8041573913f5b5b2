import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { changesBetween } from '@/lib/audit/changes';
import { db, defined, transaction } from '@/lib/db/client';
import { isUniqueViolation } from '@/lib/db/errors';
import { subscriberResumed } from '@/lib/engine/catch-up';
import { settingsChanged } from '@/lib/engine/settings';
import { notFound, parse } from '@/lib/errors';
import { columnsOf, settingsOf, subscriberInput, uidTaken } from './fields';
import { reachCustomer } from './get-subscriber';

export const updateSubscriberInput = subscriberInput.partial();

/** A subscriber's own people may change only its alert addresses. */
export const permissionFor = (input: object) =>
  Object.keys(defined(input ?? {})).every((field) => field === 'alertEmails') ? 'manageAlerts' : 'manageSubscribers';

/** Changes the fields that are given. */
export async function updateSubscriber(actor: Actor, reference: string, input: z.input<typeof updateSubscriberInput>) {
  const { id } = await reachCustomer(actor, permissionFor(input), reference);
  const changes = columnsOf(parse(updateSubscriberInput, input));
  return transaction(async () => {
    await settingsChanged(id);
    const before = await db().subscriber.findUnique({ where: { id } });
    const [subscriber] = await db()
      .subscriber.updateManyAndReturn({ where: { id, deletedAt: null }, data: { ...changes, updatedAt: new Date() } })
      .catch((error) => Promise.reject(isUniqueViolation(error) ? uidTaken() : error));
    if (!before || !subscriber) throw notFound('Subscriber');
    if (before.paused && !subscriber.paused) await subscriberResumed(id);
    const detail = { changes: changesBetween(settingsOf(before), settingsOf(subscriber)) };
    if (detail.changes) await audit(actor, 'subscriber.updated', { subscriberId: id, targetId: id, detail });
    return subscriber;
  });
}
