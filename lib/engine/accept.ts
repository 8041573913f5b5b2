import { batcher } from '@/lib/batcher';
import { queryAlone, sql } from '@/lib/db/client';
import { isRace } from '@/lib/db/errors';
import { conflict, HookwellError, notFound } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { cachedRules, loadRules, refusalByRules } from './event-types';
import { KEY_LIFETIME, keyReused } from './idempotency';
import { matches, valueOf } from './matches';
import { cachedSettings, loadSettings, type SubscriberSettings } from './settings';
import { type NewEvent, type Plan, store } from './store';

export interface Draft {
  /** The subscriber's id or uid. */
  subscriber: string;
  event: NewEvent & { value?: unknown };
  idempotency?: Plan['idempotency'];
}

export interface Accepted {
  /** For a repeat, the id of the first event. */
  id: string;
  endpointCount: number;
  repeat: boolean;
}

export type Verdict = Accepted | HookwellError;

const MAX_ROUNDS = 20;

async function plan({ event, idempotency }: Draft, subscriber?: SubscriberSettings): Promise<Plan | HookwellError> {
  if (!subscriber) return notFound('Subscriber');
  // The types of operational webhooks are Hookwell's own, and no part of the publisher's catalog.
  if (subscriber.id !== SYSTEM_SUBSCRIBER_ID) {
    const { installVersion } = subscriber;
    const rules = cachedRules(event.eventType, installVersion) ?? (await loadRules(event.eventType, installVersion));
    const refusal = refusalByRules(rules, () => valueOf(event));
    if (refusal) return refusal;
  }
  const endpoints = [...subscriber.endpoints.values()].filter((endpoint) => matches(endpoint, event) === true);
  // Only the bytes are held from here on.
  event.value = undefined;
  return { event, subscriber, endpoints, idempotency };
}

interface Earlier {
  fingerprint: string | null;
  id: string | null;
  endpointCount: number;
  uidTaken: boolean;
}

const findEarlier = batcher<{ key?: string; uid: string | null; subscriber?: string }, Earlier>({
  run: (asked) =>
    queryAlone(sql`
      select encode(k.fingerprint, 'hex') as fingerprint, k.event_id as id, k.endpoint_count as "endpointCount",
        (select 1 from hookwell.event where uid = a.uid and subscriber_id = a.subscriber) is not null as "uidTaken"
      from rows from (json_to_recordset(${JSON.stringify(asked)}) as (key text, uid text, subscriber text))
        with ordinality a
      left join hookwell.idempotency_key k on k.key = decode(a.key, 'hex') and k.created_at >= now() - ${KEY_LIFETIME}
      order by a.ordinality`),
});

/** The verdict on an event that was not stored, if an earlier one is the reason. */
async function asRepeat({ event, idempotency }: Draft, subscriber?: string): Promise<Verdict | undefined> {
  if (!idempotency && !event.uid) return undefined;
  const earlier = await findEarlier({ key: idempotency?.key, uid: event.uid, subscriber });
  if (earlier.id) {
    if (earlier.fingerprint !== idempotency?.fingerprint) return keyReused();
    return { id: earlier.id, endpointCount: earlier.endpointCount, repeat: true };
  }
  if (earlier.uidTaken)
    return conflict('eventId', `This subscriber already has an event with the eventId ${event.uid}.`);
}

/** A draft gets no verdict if it should be tried again with settings read afresh. */
async function tryOnce(drafts: Draft[], afresh: boolean): Promise<(Verdict | undefined)[]> {
  const settings = await Promise.all(
    drafts.map(({ subscriber }) => (!afresh && cachedSettings(subscriber)) || loadSettings(subscriber)),
  );
  const plans: (Plan | HookwellError)[] = [];
  for (const [index, draft] of drafts.entries()) plans.push(await plan(draft, settings[index]));
  const ready = plans.filter((planned): planned is Plan => !(planned instanceof Error));
  // A refusal may rest on stale settings. Storing the others first would then break the order.
  if (ready.length < plans.length && !afresh) return [];
  const stored = ready.length ? await store(ready).catch(noneIfRace) : undefined;

  return Promise.all(
    plans.map(async (planned, index) => {
      const draft = drafts[index]!;
      if (planned instanceof Error) return (await asRepeat(draft, settings[index]?.id)) ?? planned;
      if (!stored?.has(draft.event.id)) return asRepeat(draft, planned.subscriber.id);
      return { id: draft.event.id, endpointCount: planned.endpoints.length, repeat: false };
    }),
  );
}

function noneIfRace(error: unknown) {
  if (!isRace(error)) throw error;
  return undefined;
}

/** Matches, stores and queues events, and gives a verdict for each once they are committed. Not for use in a transaction. */
export async function accept(drafts: Draft[], round = 0): Promise<Verdict[]> {
  if (round === MAX_ROUNDS) {
    throw new HookwellError('unavailable', 'The settings keep changing. Try again.', { retryAfterSeconds: 1 });
  }
  const verdicts = await tryOnce(drafts, round > 0);
  const open = drafts.filter((_, index) => !verdicts[index]);
  const later = open.length ? await accept(open, round + 1) : [];
  return drafts.map((_, index) => verdicts[index] ?? later.shift()!);
}
