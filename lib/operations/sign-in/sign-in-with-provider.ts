import { z } from 'zod';
import { openAccount, proveAddress } from '@/lib/access/accounts';
import { startSession } from '@/lib/access/sessions';
import { db, transaction } from '@/lib/db/client';
import { HookwellError } from '@/lib/errors';
import { email } from '@/lib/operations/fields';
import { grantInvitation } from '@/lib/operations/members/accept-invitation';

// Some providers write booleans as text.
const yes = z.literal([true, 'true']);

// Some providers let people type any address into their profile. Entra ID sends no `email_verified`: its optional
// claim `xms_edov` says that the address's domain belongs to the account's own organisation.
const verified = z.union([
  z.object({ email, email_verified: yes }),
  z.object({ email, email_verified: z.never().optional(), xms_edov: yes.or(z.literal([1, '1'])) }),
]);

/** Gives a session's token to an admin, or to someone invited to be one, for whom the OIDC provider vouches. */
export async function signInWithProvider(claims: unknown) {
  const email = verified.safeParse(claims).data?.email;
  if (!email) throw new HookwellError('unauthorized', 'The identity provider gave no verified email address.');
  return transaction(async () => {
    const user = await openAccount(email);
    if (!user.adminRole) {
      const where = { email, subscriberId: null, expiresAt: { gt: new Date() } };
      const invitation = await db().invitation.findFirst({ where });
      if (!invitation) throw new HookwellError('forbidden', `${email} is not an admin.`);
      await grantInvitation(invitation, user);
    }
    await proveAddress(user);
    return startSession(user.id);
  });
}
