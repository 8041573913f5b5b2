'use server';

import { actAnonymously } from '@/app/_lib/act';
import { currentPerson } from '@/app/_lib/actor';
import { rememberLink } from '@/app/_lib/cookies';
import { actorOfLink } from '@/app/_lib/credentials';
import { addressFor } from '@/app/_lib/portal-address';

/** Answers with the page to open. */
export async function enterPortal(token: string, framed: boolean) {
  return actAnonymously(
    async () => {
      const link = await actorOfLink(token);
      if (!link) return '/portal/expired';
      const address = addressFor(link, Boolean(await currentPerson()));
      await rememberLink({ address, token, framed });
      return `/portal/${address}`;
    },
    { refresh: false, reply: (page) => page },
  );
}
