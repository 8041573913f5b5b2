import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { invalid, notFound, parse } from '@/lib/errors';
import { isId } from '@/lib/ids';
import { ensureSubscriber } from './create-subscriber';
import { columnsOf, type SubscriberInput, subscriberInput } from './fields';
import { findCustomer } from './get-subscriber';
import { updateSubscriber } from './update-subscriber';

/**
 * Replaces the subscriber, or creates it with the reference as its uid. An absent uid, `alertEmails` or `paused`
 * stays: the SDKs cannot send the last two, and a lost uid would make the same call create a second subscriber.
 */
export async function upsertSubscriber(actor: Actor, reference: string, input: SubscriberInput) {
  let existing = await findCustomer(actor, 'manageSubscribers', reference);
  if (!existing) authorize(actor, 'manageSubscribers');
  const fields = parse(subscriberInput, input);
  if (!existing) {
    const uid = reference.trim();
    if (isId('app', uid)) throw notFound('Subscriber');
    if (fields.uid && fields.uid !== uid) throw invalid('uid', 'A new subscriber must have the uid in the path.');
    const result = await ensureSubscriber(actor, { ...fields, uid });
    if (result.created) return result;
    existing = result.subscriber;
  }
  const changes = { metadata: {}, throttleRate: null, ...(columnsOf(fields) as Partial<SubscriberInput>) };
  return { subscriber: await updateSubscriber(actor, existing.id, changes), created: false };
}
