import { describe, expect, onTestFinished, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { db } from '@/lib/db/client';
import { beginManualRequest } from '@/lib/engine/manual-requests';
import { getDelivery } from '@/lib/operations/deliveries/get-delivery';
import { resendDelivery } from '@/lib/operations/deliveries/resend-delivery';
import { createEndpoint } from '@/lib/operations/endpoints/create-endpoint';
import { getTestState } from '@/lib/operations/endpoints/get-test-state';
import { sendTestEvent } from '@/lib/operations/endpoints/send-test-event';
import { updateEndpoint } from '@/lib/operations/endpoints/update-endpoint';
import { setSendingPaused } from '@/lib/operations/install/sending';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { updateSubscriber } from '@/lib/operations/subscribers/update-subscriber';
import { openInProcess } from '../support/in-process';
import { startReceiver } from '../support/receiver';

await openInProcess({ ALLOWED_SUBNETS: 'loopback' });

const STAFF = [
  { kind: 'admin', id: 'usr_admin', label: 'admin@example.com', role: 'admin' },
  { kind: 'apiKey', id: 'key_full', label: 'Backend', scope: 'full' },
];

/** A subscriber with one endpoint, and one delivery that its receiver has had. */
async function setUp() {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { id: subscriber } = await createSubscriber(SYSTEM, { name: 'Acme' });
  const { id: endpoint } = await createEndpoint(SYSTEM, subscriber, { url: receiver.url, timeoutSeconds: 120 });
  const { event } = await sendTestEvent(SYSTEM, { subscriber, endpoint });
  const owner = { kind: 'member', id: 'usr_owner', label: 'owner@example.com', roles: { [subscriber]: 'owner' } };
  const capabilities = ['ViewBase', 'CreateAttempts'];
  const link = { kind: 'portal', id: 'tok_link', label: 'Link', subscriberId: subscriber, capabilities };
  return { receiver, owner, link, ref: { subscriber, endpoint, event: event.id } };
}

describe('under a pause', () => {
  test.each([
    ['all sending', (_ref, paused) => setSendingPaused(SYSTEM, { paused })],
    ['the subscriber', (ref, paused) => updateSubscriber(SYSTEM, ref.subscriber, { paused })],
  ])('of %s, only the publisher resends and tests', async (_name, pause) => {
    const { receiver, owner, link, ref } = await setUp();
    await pause(ref, true);
    onTestFinished(() => pause(ref, false));
    for (const actor of [owner, link]) {
      for (const send of [resendDelivery, sendTestEvent]) {
        await expect(send(actor, ref)).rejects.toMatchObject({
          code: 'conflict',
          message: expect.stringContaining('has paused'),
        });
      }
      expect((await getDelivery(actor, ref)).resend).toEqual({ pause: 'holds', inFlightSince: null });
    }
    expect(receiver.requests).toHaveLength(1);
    expect(await db().event.count({ where: { subscriberId: ref.subscriber } })).toBe(1);

    for (const actor of STAFF) {
      expect((await getTestState(actor, ref)).pause).toBe('warns');
      expect(await resendDelivery(actor, ref)).toMatchObject({ statusCode: 200 });
      expect((await sendTestEvent(actor, ref)).attempt).toMatchObject({ statusCode: 200 });
    }

    await pause(ref, false);
    expect(await resendDelivery(owner, ref)).toMatchObject({ statusCode: 200 });
  });

  test('of its own endpoint, a subscriber can still try a fix', async () => {
    const { owner, ref } = await setUp();
    await updateEndpoint(owner, ref, { paused: true });
    expect(await resendDelivery(owner, ref)).toMatchObject({ statusCode: 200 });
    expect((await sendTestEvent(owner, ref)).attempt).toMatchObject({ statusCode: 200 });
  });
});

describe('in flight', () => {
  function holdAnswers(receiver) {
    const { promise, resolve } = Promise.withResolvers();
    receiver.respondWith(() => promise);
    return resolve;
  }

  test('a resend shows, and a second is refused until the first is answered', async () => {
    const { receiver, owner, link, ref } = await setUp();
    const answer = holdAnswers(receiver);
    const both = [resendDelivery(owner, ref), resendDelivery(link, ref)];
    await expect(Promise.race(both)).rejects.toThrow('being resent already');
    await receiver.waitFor(2);
    expect((await getDelivery(link, ref)).resend.inFlightSince).toBeInstanceOf(Date);

    answer(500);
    expect(await Promise.any(both)).toMatchObject({ statusCode: 500 });
    expect(await getDelivery(link, ref)).toMatchObject({ attemptCount: 2, resend: { inFlightSince: null } });
    expect(await db().auditEntry.count({ where: { action: 'delivery.resent', targetId: ref.event } })).toBe(1);
    await resendDelivery(owner, ref);
    expect(receiver.requests).toHaveLength(3);
  });

  test('a test event shows', async () => {
    const { receiver, owner, ref } = await setUp();
    const answer = holdAnswers(receiver);
    const sending = sendTestEvent(owner, ref);
    await receiver.waitFor(2);
    expect((await getTestState(owner, ref)).inFlightSince).toBeInstanceOf(Date);
    answer(200);
    await sending;
    expect((await getTestState(owner, ref)).inFlightSince).toBeNull();
  });

  test('the resend of a process that died lapses soon after the timeout', async () => {
    const { owner, ref } = await setUp();
    const where = { endpointId: ref.endpoint, eventId: ref.event };
    await beginManualRequest(where, false);
    const { startedAt, expiresAt } = await db().manualRequest.findFirstOrThrow({ where });
    expect(expiresAt - startedAt).toBe(130_000);

    await db().manualRequest.updateMany({ where, data: { expiresAt: startedAt } });
    expect((await getDelivery(owner, ref)).resend.inFlightSince).toBeNull();
    expect(await resendDelivery(owner, ref)).toMatchObject({ statusCode: 200 });
    expect(await db().manualRequest.count({ where })).toBe(0);
  });
});
