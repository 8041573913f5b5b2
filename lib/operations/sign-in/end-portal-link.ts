import type { Actor } from '@/lib/access/actor';
import { db } from '@/lib/db/client';

/** Signing out of a portal link ends the link itself, so that the browser's history cannot open it again. */
export async function endPortalLink(actor: Actor) {
  if (actor.kind === 'portal') await db().portalToken.deleteMany({ where: { id: actor.id } });
}
