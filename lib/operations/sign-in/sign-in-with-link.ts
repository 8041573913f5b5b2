import { findAccount, proveAddress } from '@/lib/access/accounts';
import { startSession } from '@/lib/access/sessions';
import { spendToken, spentLink } from '@/lib/access/sign-in-tokens';
import { transaction } from '@/lib/db/client';

/** Trades a mailed link's token, or a ticket, for a session's token. */
export function signInWithLink(token: string) {
  return transaction(async () => {
    const { email, purpose } = await spendToken(token, 'sign-in', 'ticket');
    const user = await findAccount(email!);
    if (!user) throw spentLink();
    if (purpose === 'sign-in') await proveAddress(user);
    return startSession(user.id);
  });
}
