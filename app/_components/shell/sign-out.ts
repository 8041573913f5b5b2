'use server';

import { cookies } from 'next/headers';
import { actAnonymously } from '@/app/_lib/act';
import { currentActor } from '@/app/_lib/actor';
import { forgetLinks, readCredentials, readLinks, sessionCookie } from '@/app/_lib/cookies';
import { actorOfLink, personOf, sessionTokenOf } from '@/app/_lib/credentials';
import { endSession } from '@/lib/access/sessions';
import { endPortalLink } from '@/lib/operations/sign-in/end-portal-link';

/** Ends the session and every link of this browser. The refreshed page then finds nobody, and leaves by itself. */
export async function signOut() {
  return actAnonymously(async () => {
    const { portalToken, sessionJwt } = await readCredentials();
    const links = await readLinks();
    const inUse = (await currentActor())?.kind === 'portal' ? portalToken : undefined;
    // The links that staff have tried may be in their customers' hands too, so those end in this browser only.
    const staff = (await personOf(sessionJwt))?.kind === 'admin';
    const tried = staff ? links.filter(({ token }) => token !== inUse) : [];
    await forgetLinks(tried);
    const held = new Set([portalToken, ...links.map(({ token }) => token)]);
    for (const token of held.difference(new Set(tried.map(({ token }) => token)))) {
      const link = await actorOfLink(token);
      if (link) await endPortalLink(link);
    }

    const sessionToken = await sessionTokenOf(sessionJwt);
    if (sessionToken) await endSession(sessionToken);
    const { name, options } = sessionCookie();
    (await cookies()).delete({ name, ...options });
  });
}
