import type { Actor } from '@/lib/access/actor';
import { query, sql } from '@/lib/db/client';
import { HookwellError } from '@/lib/errors';

/**
 * What a pause of all sending, or of the subscriber, means for an actor's resends and test events. It `holds` those
 * of the subscriber's own people. The publisher's admins and keys pass it, and a page `warns` them. Null without a pause.
 */
export type PublisherPause = 'holds' | 'warns' | null;

export async function publisherPause({ kind }: Actor, subscriberId: string): Promise<PublisherPause> {
  const paused = await query(sql`
    select 1 from hookwell.subscriber s, hookwell.install i where s.id = ${subscriberId} and (s.paused or i.paused)`);
  if (paused.length === 0) return null;
  return kind === 'member' || kind === 'portal' ? 'holds' : 'warns';
}

export async function refuseWhilePaused(actor: Actor, subscriberId: string) {
  if ((await publisherPause(actor, subscriberId)) !== 'holds') return;
  throw new HookwellError(
    'conflict',
    'The sender has paused your webhooks, so nothing was sent. Try again once sending resumes.',
  );
}
