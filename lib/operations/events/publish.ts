import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { batcher } from '@/lib/batcher';
import { db, queryAlone, sql } from '@/lib/db/client';
import { accept, type Accepted, type Draft } from '@/lib/engine/accept';
import type { NewEvent } from '@/lib/engine/store';
import { type HookwellError, invalid, isHookwellError, notFound, parse } from '@/lib/errors';
import { isId, newId, SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { payloadBytes, readPayload } from '@/lib/payload';
import { eventTypeName, label, storable, time, uid } from '../fields';
import { getOrCreateSubscriber, subscriberInput } from '../subscribers/create-subscriber';

export const MAX_BATCH_EVENTS = 1000;

const YEAR_MS = 366 * 24 * 3600 * 1000;

export const publishInput = z.strictObject({
  eventType: eventTypeName,
  /** JSON source text or, with `contentType`, any text. */
  payload: z.string('A payload is required.'),
  contentType: z
    .string()
    .trim()
    .regex(/^[\w.+-]+\/[ -~]{1,200}$/, 'Expected a media type such as text/xml.')
    .optional(),
  eventId: uid('msg').nullish(),
  channels: z.array(label).max(10).nullish(),
  tags: z.array(label).max(10).nullish(),
  deliverAt: time.refine((at) => at.getTime() < Date.now() + YEAR_MS, 'Choose a time within a year.').nullish(),
  /** Creates the subscriber if there is none with this uid. */
  application: subscriberInput.nullish(),
});

export type PublishInput = z.input<typeof publishInput>;

export interface Publish {
  /** The subscriber's id or uid. */
  subscriber: string;
  input: PublishInput;
  /** A repeat with the same key and fingerprint gets the first answer. Both come from lib/engine/idempotency.ts. */
  idempotency?: Draft['idempotency'];
}

/** For a repeat, `id` is the first event's, and `event` is as this request gave it. */
export type Published = Accepted & { event: Omit<NewEvent, 'id'> };

/** Some backends send `application` with every event, so this is shared, and runs on the engine's connections. */
const uidExists = batcher<string, boolean>({
  async run(uids) {
    const rows = await queryAlone<{ uid: string }>(sql`select uid from hookwell.subscriber where uid = any(${uids})`);
    const found = new Set(rows.map((row) => row.uid));
    return uids.map((each) => found.has(each));
  },
});

/** `application` is ignored unless the reference is a uid that no subscriber has. */
async function ensureApplication(actor: Actor, reference: string, application: z.output<typeof subscriberInput>) {
  if (isId('app', reference) || (await uidExists(reference))) return;
  if (application.uid && application.uid !== reference) {
    throw invalid('application.uid', 'It must be the uid of the subscriber that the event is published to.');
  }
  await getOrCreateSubscriber(actor, { ...application, uid: reference });
}

function toDraft(actor: Actor, { subscriber: reference, input, idempotency }: Publish) {
  const subscriber = reference.trim();
  if (!storable(subscriber) || (subscriber === SYSTEM_SUBSCRIBER_ID && actor.kind !== 'system')) {
    throw notFound('Subscriber');
  }
  const { eventType, payload, contentType, eventId, channels, tags, deliverAt, application } = parse(
    publishInput,
    input,
  );
  const { bytes, value } = contentType ? { bytes: payloadBytes(payload), value: undefined } : readPayload(payload);
  const event = {
    id: newId('msg'),
    uid: eventId ?? null,
    eventType,
    payload: bytes,
    value,
    contentType: contentType ?? null,
    channels: channels?.length ? channels : null,
    tags: tags?.length ? tags : null,
    deliverAt: deliverAt ?? null,
  };
  return { subscriber, event, idempotency, application };
}

/** Publishes in one commit and in order. A refused event gets its error in its place and harms no other. */
export async function publishEvents(actor: Actor, publishes: Publish[]): Promise<(Published | HookwellError)[]> {
  authorize(actor, 'publish');
  const drafts: (Draft | HookwellError)[] = [];
  for (const publish of publishes) {
    try {
      const draft = toDraft(actor, publish);
      if (draft.application) await ensureApplication(actor, draft.subscriber, draft.application);
      drafts.push(draft);
    } catch (error) {
      if (!isHookwellError(error)) throw error;
      drafts.push(error);
    }
  }
  const verdicts = await accept(drafts.filter((draft): draft is Draft => !(draft instanceof Error)));
  let next = 0;
  return drafts.map((draft) => {
    if (draft instanceof Error) return draft;
    const verdict = verdicts[next++]!;
    return verdict instanceof Error
      ? verdict
      : { id: verdict.id, endpointCount: verdict.endpointCount, event: draft.event };
  });
}

/** Answers once the event is committed. Not for use in a transaction. */
export async function publishEvent(
  actor: Actor,
  subscriber: string,
  input: PublishInput,
  idempotency?: Publish['idempotency'],
) {
  const [published] = await publishEvents(actor, [{ subscriber, input, idempotency }]);
  if (published instanceof Error) throw published;
  // A backend's publishes are logged as the events themselves. Only a person's are audited.
  if (actor.kind === 'admin') {
    const { id, event } = published!;
    const stored = await db().event.findUnique({ where: { id }, select: { subscriberId: true } });
    await audit(actor, 'event.published', { ...stored, targetId: id, detail: { eventType: event.eventType } });
  }
  return published!;
}
