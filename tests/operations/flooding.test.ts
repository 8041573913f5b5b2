import { afterAll, expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { db } from '@/lib/db/client';
import { createEndpoint } from '@/lib/operations/endpoints/create-endpoint';
import { sendTestEvent } from '@/lib/operations/endpoints/send-test-event';
import { inviteMember } from '@/lib/operations/members/invite-member';
import { countRecovery } from '@/lib/operations/recoveries/count-recovery';
import { startRecovery } from '@/lib/operations/recoveries/start-recovery';
import { newAddress, newSubscriber } from '../access/people';
import { openInProcess } from '../support/in-process';
import { startReceiver } from '../support/receiver';

await openInProcess({ ALLOWED_SUBNETS: 'loopback' });
const receiver = await startReceiver();
afterAll(receiver.stop);

async function newOwner() {
  const subscriber = await newSubscriber();
  const { id: endpoint } = await createEndpoint(SYSTEM, subscriber, { url: receiver.url });
  const actor = { kind: 'member', id: 'usr_owner', label: 'owner@example.com', roles: { [subscriber]: 'owner' } };
  return { actor, ref: { subscriber, endpoint } };
}

// Resends are in deliveries.test.ts.
test.each([
  ['test events', 60, sendTestEvent],
  ['recoveries', 10, startRecovery],
  ['counts for a recovery', 120, (actor, ref) => countRecovery(actor, ref, {})],
  ['invitations', 50, (actor, ref) => inviteMember(actor, ref.subscriber, { email: newAddress(), role: 'viewer' })],
])('a subscriber’s %s stop at %i, for all its people and nobody else', async (_name, most, work) => {
  const [flooder, neighbour] = [await newOwner(), await newOwner()];
  await work(flooder.actor, flooder.ref);
  // However slow the machine, the window stays open.
  await db().rateLimit.updateMany({ data: { expiresAt: new Date(Date.now() + 3_600_000) } });
  for (let done = 1; done < most; done++) await work(flooder.actor, flooder.ref);

  const colleague = { ...flooder.actor, id: 'usr_colleague' };
  await expect(work(colleague, flooder.ref)).rejects.toMatchObject({ code: 'rate_limited' });
  await work(neighbour.actor, neighbour.ref);
  await work(SYSTEM, flooder.ref);
});
