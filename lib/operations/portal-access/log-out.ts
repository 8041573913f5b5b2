import type { Actor } from '@/lib/access/actor';
import { HookwellError } from '@/lib/errors';
import { endPortalLink } from '../sign-in/end-portal-link';

/** Ends the caller's own token. An API key is refused, lest its owner believe that it has ended. */
export async function logOut(actor: Actor) {
  if (actor.kind !== 'portal') {
    throw new HookwellError('forbidden', 'Only a portal token can log out. Revoke an API key in the console.');
  }
  await endPortalLink(actor);
}
