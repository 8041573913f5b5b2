'use server';

import { cookies } from 'next/headers';
import { actAnonymously } from '@/app/_lib/act';
import { currentActor } from '@/app/_lib/actor';
import { readSessionToken, sessionCookie } from '@/app/_lib/cookies';
import { endSession } from '@/lib/access/sessions';
import { logOut } from '@/lib/operations/portal-access/log-out';

/** The refreshed page then finds nobody signed in, and leaves by itself. */
export async function signOut() {
  return actAnonymously(async () => {
    const actor = await currentActor();
    if (actor?.kind === 'portal') return logOut(actor);
    const token = await readSessionToken();
    if (token) await endSession(token);
    const { name, options } = sessionCookie();
    (await cookies()).delete({ name, ...options });
  });
}
