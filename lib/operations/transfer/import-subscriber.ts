import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { db, transaction } from '@/lib/db/client';
import { settingsChanged } from '@/lib/engine/settings';
import { HookwellError, invalid, parse } from '@/lib/errors';
import { requireOperator } from '../admins/create-admin';
import { MAX_ENDPOINTS } from '../endpoints/create-endpoint';
import { createSubscriber } from '../subscribers/create-subscriber';
import { subscriberInput } from '../subscribers/fields';
import { findCustomer } from '../subscribers/get-subscriber';
import { updateSubscriber } from '../subscribers/update-subscriber';
import { changedHere } from './changed-here';
import { importEndpoints } from './import-endpoints';
import { keptId, readRecords, withoutIdleNulls } from './records';

const subscriberRecord = subscriberInput.extend({
  id: keptId('app'),
  name: subscriberInput.shape.name.optional(),
  endpoints: z
    .array(z.record(z.string(), z.unknown(), 'Expected an object with a url.'), 'Expected an array of endpoints.')
    .max(MAX_ENDPOINTS, `A subscriber can have at most ${MAX_ENDPOINTS} endpoints.`)
    .default([]),
});

type SubscriberRecord = z.output<typeof subscriberRecord>;

interface Imported {
  outcome: 'created' | 'updated' | 'unchanged';
  endpoints: number;
  generatedSecrets: number;
}

/** Thrown to roll a line back, with its result. */
class Undo {
  constructor(readonly result: Imported) {}
}

async function findExisting(actor: Actor, { id, uid }: SubscriberRecord) {
  const existing = await findCustomer(actor, 'manageSubscribers', (id ?? uid)!);
  if (!existing && id && (await db().subscriber.count({ where: { id } }))) {
    throw invalid('id', 'The subscriber with this id was deleted. Remove the id to create it anew.');
  }
  return existing;
}

async function create(actor: Actor, { id, endpoints, ...fields }: SubscriberRecord): Promise<Imported> {
  const subscriber = await createSubscriber(actor, { ...fields, name: (fields.name ?? fields.uid)! }, id ?? undefined);
  return { outcome: 'created', ...(await importEndpoints(actor, subscriber.id, endpoints)) };
}

async function update(actor: Actor, id: string, record: SubscriberRecord, overwrite: boolean): Promise<Imported> {
  const { id: _kept, endpoints, ...fields } = record;
  await settingsChanged(id);
  const [before, change] = [await readRecords([id], true), await changedHere(id)];
  await updateSubscriber(actor, id, fields);
  const counts = await importEndpoints(actor, id, endpoints);
  if (isDeepStrictEqual(before, await readRecords([id], true))) return { outcome: 'unchanged', ...counts };
  // An old file must not bring back a leaked secret, or a URL that its owner has left.
  if (change && !overwrite) {
    const what = `${change.action} by ${change.actorLabel}, ${change.createdAt.toISOString()}`;
    const advice = 'Remove the line, or pass --overwrite to let it win.';
    throw new HookwellError('conflict', `This subscriber was changed in Hookwell (${what}). ${advice}`);
  }
  return { outcome: 'updated', ...counts };
}

/**
 * Gives a function that imports one record, whole or not at all. A dry run does the same work and rolls it back, so
 * it fails exactly where a real one would. For that, no line may depend on another: each subscriber has only one.
 */
export function subscriberImporter(actor: Actor, { dryRun = false, overwrite = false }) {
  requireOperator(actor);
  const lineOf = new Map<string, number>();

  function claim(names: (string | null | undefined)[], line: number) {
    for (const name of names.filter((name) => name != null)) {
      const first = lineOf.get(name) ?? line;
      if (first !== line) {
        throw new HookwellError('conflict', `Line ${first} has ${name} too. Put all of a subscriber on one line.`);
      }
      lineOf.set(name, line);
    }
  }

  return async function importSubscriber(input: Record<string, unknown>, line: number) {
    const record = parse(subscriberRecord, withoutIdleNulls(input, subscriberRecord));
    if (!record.id && !record.uid) throw invalid('uid', 'This is required, so that a second import finds it again.');
    const endpointIds = record.endpoints.map(({ id }) => (typeof id === 'string' && id.startsWith('ep_') ? id : null));
    claim([record.id, record.uid, ...new Set(endpointIds)], line);
    return transaction(async () => {
      const existing = await findExisting(actor, record);
      claim([existing?.id, existing?.uid], line);
      const result = existing ? await update(actor, existing.id, record, overwrite) : await create(actor, record);
      if (dryRun || result.outcome === 'unchanged') throw new Undo(result);
      return result;
    }).catch((error) => (error instanceof Undo ? error.result : Promise.reject(error)));
  };
}
