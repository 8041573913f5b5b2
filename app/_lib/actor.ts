import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import { can, type Permission } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { isHookwellError } from '@/lib/errors';
import { readCredentials, readPortalToken } from './cookies';
import { actorOfCredentials } from './credentials';
import { href, PAGE_HEADER } from './url';

/** Who asks, read afresh on each request. */
export const currentActor = cache(async () => actorOfCredentials(await readCredentials()));

/** Sends a stranger to sign in and then back here. Someone who came by a link has no account, and is told what to do. */
export async function signedInActor() {
  const actor = await currentActor();
  if (actor) return actor;
  const request = await headers();
  const cameByLink = (await readPortalToken()) || request.get('sec-fetch-dest') === 'iframe';
  redirect(href(cameByLink ? '/portal/expired' : '/sign-in', { callbackUrl: request.get(PAGE_HEADER) }));
}

/** Awaits an operation for a page, and shows "not found" if the address names nothing within the actor's reach. */
export async function orNotFound<T>(operation: Promise<T>) {
  try {
    return await operation;
  } catch (error) {
    if (isHookwellError(error) && ['not_found', 'forbidden', 'invalid'].includes(error.code)) notFound();
    throw error;
  }
}

// A layout does not run again when its pages change, so every page calls its guard itself.

export const portalPage = cache(async (subscriberRef: string, permission: Permission = 'read') => {
  const actor = await signedInActor();
  const subscriber = await orNotFound(reachSubscriber(actor, permission, subscriberRef));
  return {
    actor,
    subscriber,
    base: `/portal/${subscriber.id}`,
    can: (wanted: Permission) => can(actor, wanted, subscriber.id),
  };
});

export async function adminPage(permission: Permission = 'readInstall') {
  const actor = await signedInActor();
  if (actor.kind !== 'admin' || !can(actor, permission)) notFound();
  return { actor, base: '/admin', can: (wanted: Permission) => can(actor, wanted) };
}
