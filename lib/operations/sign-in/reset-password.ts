import { z } from 'zod';
import { findAccount, replacePassword } from '@/lib/access/accounts';
import { hashPassword, newPassword } from '@/lib/access/passwords';
import { actorOfUser } from '@/lib/access/sessions';
import { issueToken, spendToken, spentLink } from '@/lib/access/sign-in-tokens';
import { audit } from '@/lib/audit/audit';
import { transaction } from '@/lib/db/client';
import { parse } from '@/lib/errors';

const schema = z.object({ password: newPassword });

/** Ends the account's sessions, and gives a ticket for a new one. */
export async function resetPassword(token: string, input: z.input<typeof schema>) {
  const { password } = parse(schema, input);
  return transaction(async () => {
    const user = await findAccount((await spendToken(token, 'reset')).email!);
    if (!user) throw spentLink();
    await replacePassword(user, await hashPassword(password), { proved: true });
    await audit(actorOfUser(user), 'password.reset', { targetId: user.id, detail: { email: user.email } });
    return issueToken('ticket', user.email);
  });
}
