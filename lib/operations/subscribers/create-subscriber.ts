import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, type Subscriber, transaction } from '@/lib/db/client';
import { conflict, invalid, parse } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { columnsOf, type SubscriberInput, subscriberInput, uidTaken } from './fields';

export { subscriberInput };

type Fields = z.output<typeof subscriberInput>;

/** Gives nothing when the id or uid is taken. A unique violation would instead abort the surrounding transaction. */
function insert(actor: Actor, fields: Fields, id = newId('app')) {
  return transaction(async () => {
    const data = { ...columnsOf(fields), id, name: fields.name };
    const [subscriber] = await db().subscriber.createManyAndReturn({ data, skipDuplicates: true });
    if (!subscriber) return;
    await audit(actor, 'subscriber.created', { subscriberId: id, targetId: id, detail: { name: fields.name } });
    return subscriber;
  });
}

async function findOrInsert(actor: Actor, fields: Fields): Promise<{ subscriber: Subscriber; created: boolean }> {
  const { uid } = fields;
  if (!uid) throw invalid('uid', 'A uid is needed to tell whether the subscriber exists.');
  const found = await db().subscriber.findUnique({ where: { uid } });
  if (found) return { subscriber: found, created: false };
  const subscriber = await insert(actor, fields);
  return subscriber ? { subscriber, created: true } : findOrInsert(actor, fields);
}

/** An import passes the `id` that the subscriber had before. */
export async function createSubscriber(actor: Actor, input: SubscriberInput, id = newId('app')) {
  authorize(actor, 'manageSubscribers');
  const subscriber = await insert(actor, parse(subscriberInput, input), id);
  if (subscriber) return subscriber;
  if (await db().subscriber.count({ where: { id } }))
    throw conflict('id', 'A subscriber has this id, or had it lately.');
  throw uidTaken();
}

/** Creates the subscriber unless one has its uid, which is then left as it is. */
export async function ensureSubscriber(actor: Actor, input: SubscriberInput) {
  authorize(actor, 'manageSubscribers');
  return findOrInsert(actor, parse(subscriberInput, input));
}

/** `ensureSubscriber` for a publish that carries its subscriber, which a publish-only key may also send. */
export async function getOrCreateSubscriber(actor: Actor, input: SubscriberInput) {
  authorize(actor, 'publish');
  return (await findOrInsert(actor, parse(subscriberInput, input))).subscriber;
}
