import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { afterCommit, db, transaction } from '@/lib/db/client';
import { beginManualRequest } from '@/lib/engine/manual-requests';
import { sendNow, storeTestEvent } from '@/lib/engine/send-now';
import { invalid, parse } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { OPERATIONAL_EVENT_TYPES } from '@/lib/operations/alerts/operational-event-types';
import { presentAttempt } from '@/lib/operations/deliveries/attempt-rows';
import { limitSubscriber } from '@/lib/operations/deliveries/limits';
import { refuseWhilePaused } from '@/lib/operations/deliveries/publisher-pause';
import { visibleTo } from '@/lib/operations/event-types/get-event-type';
import { eventTypeName } from '@/lib/operations/fields';
import { subjectOf } from './change';
import { validExamplesOf } from './examples';

export const TEST_EVENT_TYPE = 'test.ping';

export const sendTestEventInput = z.strictObject({
  eventType: eventTypeName.default(TEST_EVENT_TYPE),
  exampleIndex: z.int().min(0).nullish(),
  /** Signs with the new secret alone, as requests will be once the rotation is over. */
  newestOnly: z.boolean().default(false),
});

async function examplePayload(actor: Actor, subscriberId: string, name: string, index: number) {
  const eventType =
    subscriberId === SYSTEM_SUBSCRIBER_ID
      ? OPERATIONAL_EVENT_TYPES.find((type) => type.name === name)
      : await db().eventType.findFirst({ where: { ...visibleTo(actor), name } });
  const examples = eventType ? await validExamplesOf(eventType) : [];
  if (examples.length === 0) return JSON.stringify({ type: name, test: true, timestamp: new Date(), data: {} });
  const example = examples[index];
  if (!example) throw invalid('exampleIndex', `This event type's examples are numbered 0 to ${examples.length - 1}.`);
  return example;
}

/** One real, signed request. Inside a transaction it gives no attempt, and sends after the commit. */
export async function sendTestEvent(actor: Actor, ref: EndpointRef, input: z.input<typeof sendTestEventInput> = {}) {
  const endpoint = await reachEndpoint(actor, 'sendTests', ref);
  const { id: endpointId, subscriberId } = endpoint;
  const { eventType, exampleIndex, newestOnly } = parse(sendTestEventInput, input);
  const payload = await examplePayload(actor, subscriberId, eventType, exampleIndex ?? 0);
  await refuseWhilePaused(actor, subscriberId);
  await limitSubscriber(actor, 'test', subscriberId);
  const event = await transaction(async () => {
    await audit(actor, 'endpoint.tested', { ...subjectOf(endpoint), detail: { eventType } });
    const stored = await storeTestEvent({ subscriberId, eventType, payload });
    await beginManualRequest({ endpointId, eventId: stored.id }, true);
    return stored;
  });
  const attempt = await afterCommit(async () =>
    presentAttempt(await sendNow({ subscriberId, endpointId, eventId: event.id, newestOnly })),
  );
  return { event, attempt };
}
