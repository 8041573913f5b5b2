import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { requiredText } from '../fields';
import { reachCustomer } from '../subscribers/get-subscriber';
import { LONGEST_LIFE_SECONDS } from './create-portal-link';

export const expirePortalLinksInput = z.strictObject({
  expiry: z.int().min(0).max(LONGEST_LIFE_SECONDS).nullish().describe('Seconds until they end; at once by default.'),
  sessionIds: z.array(requiredText(256)).max(1000).nullish().describe('Ends only the links made with these.'),
});

/** Never lengthens a link's life. */
export async function expirePortalLinks(
  actor: Actor,
  reference: string,
  input: z.input<typeof expirePortalLinksInput> = {},
) {
  const { id: subscriberId } = await reachCustomer(actor, 'grantPortalAccess', reference);
  const { expiry, sessionIds } = parse(expirePortalLinksInput, input);
  const expiresAt = new Date(Date.now() + (expiry ?? 0) * 1000);
  const where = { subscriberId, ...(sessionIds?.length ? { sessionId: { in: sessionIds } } : {}) };
  await transaction(async () => {
    // Deleting holds even for a process whose clock is behind.
    const { count } = expiry
      ? await db().portalToken.updateMany({ where: { ...where, expiresAt: { gt: expiresAt } }, data: { expiresAt } })
      : await db().portalToken.deleteMany({ where });
    await audit(actor, 'portalLink.expired', { subscriberId, detail: { count, inSeconds: expiry ?? 0 } });
  });
}
