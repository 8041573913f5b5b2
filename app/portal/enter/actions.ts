'use server';

import { actAnonymously } from '@/app/_lib/act';
import { writePortalToken } from '@/app/_lib/cookies';
import { actorOfToken } from '@/lib/access/tokens';

/** Answers with the page to open. */
export async function enterPortal(token: string, framed: boolean) {
  return actAnonymously(
    async () => {
      const actor = await actorOfToken(token);
      if (actor?.kind !== 'portal') return '/portal/expired';
      await writePortalToken(token, actor.subscriberId, framed);
      return `/portal/${actor.subscriberId}`;
    },
    { refresh: false, reply: (page) => page },
  );
}
