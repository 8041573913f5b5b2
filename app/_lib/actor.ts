import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import { can, type Permission, sees } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { isHookwellError } from '@/lib/errors';
import { currentPage, readCredentials } from './cookies';
import { actorOfCredentials, personOf } from './credentials';
import { addressIn, isLinkAddress, readdress, subscriberAt } from './portal-address';
import { href } from './url';

/** Who asks, read afresh on each request. */
export const currentActor = cache(async () => actorOfCredentials(await readCredentials()));

/** Who is signed in, even on a page where a portal link acts. */
export const currentPerson = async () => personOf((await readCredentials()).sessionJwt);

/**
 * Sends a stranger to sign in and then back here. A frame cannot show that page, and neither may a link's tab that asks
 * for data, since it may be in one. Those are told how to get a new link.
 */
async function turnAway(): Promise<never> {
  const request = await headers();
  const page = await currentPage();
  const address = addressIn(page);
  const callbackUrl = address ? readdress(page, subscriberAt(address)) : page;
  const hadLink = Boolean((await readCredentials()).portalToken);
  const wholePage = request.get('accept')?.includes('text/html');
  if (request.get('sec-fetch-dest') === 'iframe' || (hadLink && !wholePage)) {
    redirect(href('/portal/expired', { callbackUrl }));
  }
  redirect(href('/sign-in', { callbackUrl, notice: hadLink ? 'link-ended' : null }));
}

export const signedInActor = async () => (await currentActor()) ?? turnAway();

/** Moves the browser to the same page under `address`, unless it is there. A uid is no address to stay at: it can change. */
export async function settleAt(address: string, asked: string) {
  if (asked !== address) redirect(readdress(await currentPage(), address));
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

export const portalPage = cache(async (address: string, permission: Permission = 'read') => {
  const actor = await signedInActor();
  const { portalToken, linkAddress } = await readCredentials();
  // The link has ended, and the session that is left belongs elsewhere.
  if (portalToken && actor.kind === 'member' && !sees(actor, subscriberAt(address))) await turnAway();
  const subscriber = await orNotFound(reachSubscriber(actor, permission, subscriberAt(address)));
  if (!isLinkAddress(address)) await settleAt((actor.kind === 'portal' && linkAddress) || subscriber.id, address);
  return {
    actor,
    subscriber,
    base: `/portal/${address}`,
    can: (wanted: Permission) => can(actor, wanted, subscriber.id),
  };
});

export async function adminPage(permission: Permission = 'readInstall') {
  const actor = await signedInActor();
  if (actor.kind !== 'admin' || !can(actor, permission)) notFound();
  return { actor, base: '/admin', can: (wanted: Permission) => can(actor, wanted) };
}
