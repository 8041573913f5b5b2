import { lendTurn } from '@/lib/access/turns';
import { db } from '@/lib/db/client';
import { HookwellError, notFound } from '@/lib/errors';
import { newId } from '@/lib/ids';
import { readPayload } from '@/lib/payload';
import { attempt } from './attempt';
import type { DeliveryKey } from './job';
import { endManualRequest } from './manual-requests';
import { recordNow, resultOf } from './record';
import { currentSettings } from './settings';

interface Manual extends DeliveryKey {
  subscriberId: string;
  /** Sign as if the rotation were over. */
  newestOnly?: boolean;
}

/** One manual attempt, made inline whether or not a worker runs. It waits for no pause, throttle or line. */
export const sendNow = (manual: Manual) => attemptNow(manual).finally(() => endManualRequest(manual));

async function attemptNow({ subscriberId, endpointId, eventId, newestOnly }: Manual) {
  const event = await db().event.findFirst({ where: { id: eventId, subscriberId } });
  const endpoint = (await currentSettings(subscriberId)).endpoints.get(endpointId);
  if (!event) throw notFound('Event');
  if (!endpoint) throw notFound('Endpoint');
  if (!event.payload) throw new HookwellError('conflict', 'This event’s payload was expunged, so it cannot be sent.');
  const replay = (await db().delivery.count({ where: { eventId, endpointId, status: 'delivered' } })) > 0;
  const job = { endpoint, event: { ...event, payload: event.payload }, test: event.test, newestOnly, replay };
  const made = await lendTurn(subscriberId, () => attempt(job));
  await recordNow([resultOf(job, made)]);
  return made;
}

/** An event that is queued for nobody. */
export function storeTestEvent(event: { subscriberId: string; eventType: string; payload: string }) {
  const payload = new Uint8Array(readPayload(event.payload).bytes);
  return db().event.create({ data: { ...event, id: newId('msg'), payload, test: true } });
}
