import { batcher } from '@/lib/batcher';
import { queryAlone, sql } from '@/lib/db/client';
import { isRace } from '@/lib/db/errors';
import { conflict, HookwellError, notFound } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { cachedRules, type EventTypeRules, loadRules, refusalByRules } from './event-types';
import { KEY_LIFETIME, keyReused } from './idempotency';
import { matchEach } from './matches';
import { cachedSettings, loadSettings, type SubscriberSettings } from './settings';
import { inSlices, type Work } from './slices';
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
}

export type Verdict = Accepted | HookwellError;

const MAX_ROUNDS = 20;

/** Operational webhooks' types are Hookwell's own, and no part of the publisher's catalog. */
const NO_RULES: EventTypeRules = { archived: false };

function rulesFor({ event }: Draft, { id, installVersion }: SubscriberSettings) {
  return id === SYSTEM_SUBSCRIBER_ID ? NO_RULES : cachedRules(event.eventType, installVersion);
}

type Planned = Plan | { refusal: HookwellError; subscriber?: SubscriberSettings };

const isReady = (planned: Planned): planned is Plan => !('refusal' in planned);

/** What an event is judged by. There is none for an unknown subscriber. */
type Terms = { subscriber: SubscriberSettings; rules: EventTypeRules } | undefined;

function cachedTerms(draft: Draft): Terms {
  const subscriber = cachedSettings(draft.subscriber);
  const rules = subscriber && rulesFor(draft, subscriber);
  return rules && { subscriber, rules };
}

async function loadTerms(draft: Draft): Promise<Terms> {
  const subscriber = await loadSettings(draft.subscriber);
  if (!subscriber) return undefined;
  const rules = rulesFor(draft, subscriber) ?? (await loadRules(draft.event.eventType, subscriber.installVersion));
  return { subscriber, rules };
}

function* plan({ event, idempotency }: Draft, terms: Terms): Work<Planned> {
  if (!terms) return { refusal: notFound('Subscriber') };
  const { subscriber, rules } = terms;
  const refusal = (rules.archived || rules.check) && (yield* refusalByRules(rules, event));
  if (refusal) return { refusal, subscriber };
  const all = [...subscriber.endpoints.values()];
  const matches = yield* matchEach(all, event);
  // Only the bytes are held from here on.
  event.value = undefined;
  return { event, subscriber, endpoints: all.filter((_, index) => matches[index] === true), idempotency };
}

/** Gives nothing if anything is not cached, or is refused: a refusal may rest on stale settings. */
function* planFromCache(drafts: Draft[]): Work<Planned[] | undefined> {
  const terms = drafts.map(cachedTerms);
  if (terms.includes(undefined)) return undefined;
  const plans = [];
  for (const [index, draft] of drafts.entries()) {
    const planned = yield* plan(draft, terms[index]);
    if (!isReady(planned)) return undefined;
    plans.push(planned);
  }
  return plans;
}

function* planEach(drafts: Draft[], terms: Terms[]): Work<Planned[]> {
  const plans = [];
  for (const [index, draft] of drafts.entries()) plans.push(yield* plan(draft, terms[index]));
  return plans;
}

async function planAll(drafts: Draft[], trustCache: boolean) {
  // A batch that spans subscribers must not hold up the other publishes of any one of them.
  const owner = [...new Set(drafts.map(({ subscriber }) => subscriber))].join();
  const cached = trustCache && (await inSlices(owner, planFromCache(drafts)));
  return cached || inSlices(owner, planEach(drafts, await Promise.all(drafts.map(loadTerms))));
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
    return { id: earlier.id, endpointCount: earlier.endpointCount };
  }
  if (earlier.uidTaken)
    return conflict('eventId', `This subscriber already has an event with the eventId ${event.uid}.`);
}

/** Matches, stores and queues events, and gives a verdict for each once they are committed. Not for use in a transaction. */
export async function accept(drafts: Draft[], round = 0): Promise<Verdict[]> {
  if (round === MAX_ROUNDS) {
    throw new HookwellError('unavailable', 'The settings keep changing. Try again.', { retryAfterSeconds: 1 });
  }
  const plans = await planAll(drafts, round === 0);
  const ready = plans.filter(isReady);
  let stored: Set<string> | undefined;
  try {
    if (ready.length > 0) stored = await store(ready);
  } catch (error) {
    if (!isRace(error)) throw error;
  }
  const verdicts = plans.map((planned): Verdict | undefined =>
    isReady(planned) && stored?.has(planned.event.id)
      ? { id: planned.event.id, endpointCount: planned.endpoints.length }
      : undefined,
  );
  if (verdicts.every((verdict) => verdict !== undefined)) return verdicts;

  await Promise.all(
    plans.map(async (planned, index) => {
      verdicts[index] ??=
        (await asRepeat(drafts[index]!, planned.subscriber?.id)) ?? (isReady(planned) ? undefined : planned.refusal);
    }),
  );
  // What is neither stored, a repeat nor refused was matched against stale settings.
  const stale = drafts.filter((_, index) => !verdicts[index]);
  const later = stale.length > 0 ? await accept(stale, round + 1) : [];
  return verdicts.map((verdict) => verdict ?? later.shift()!);
}
