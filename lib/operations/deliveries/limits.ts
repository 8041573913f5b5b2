import type { Actor } from '@/lib/access/actor';
import { limit } from '@/lib/access/rate-limit';

const PER_MINUTE = { resend: 60, test: 60, recovery: 10, recoveryCount: 120, export: 10 };

/** Keeps one subscriber's people from flooding the others. The publisher's own admins and keys have no limit. */
export async function limitSubscriber(actor: Actor, work: keyof typeof PER_MINUTE, subscriberId?: string) {
  if (actor.kind !== 'member' && actor.kind !== 'portal') return;
  await limit(`${work}:${subscriberId}`, PER_MINUTE[work], 60_000);
}
