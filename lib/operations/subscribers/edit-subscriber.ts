import type { Actor } from '@/lib/access/actor';
import { type Subscriber, transaction } from '@/lib/db/client';
import { settingsChanged } from '@/lib/engine/settings';
import { type Edit, mergeEdit, stampsOf } from '../edit';
import { settingsOf, type SubscriberInput } from './fields';
import { reachCustomer } from './get-subscriber';
import { permissionFor, updateSubscriber } from './update-subscriber';

export const subscriberStamps = (subscriber: Subscriber) => stampsOf(settingsOf(subscriber));

/** Saves what was changed in a form. */
export function editSubscriber(actor: Actor, reference: string, edit: Edit<Partial<SubscriberInput>>) {
  const reach = () => reachCustomer(actor, permissionFor(edit.to), reference);
  return transaction(async () => {
    await settingsChanged((await reach()).id);
    return updateSubscriber(actor, reference, mergeEdit(edit, settingsOf(await reach())));
  });
}
