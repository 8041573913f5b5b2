import { z } from 'zod';
import { findAccount } from '@/lib/access/accounts';
import { verifyPassword } from '@/lib/access/passwords';
import { limit, refund } from '@/lib/access/rate-limit';
import { startSession } from '@/lib/access/sessions';
import { db, transaction } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { email } from '@/lib/operations/fields';

export const LIMIT_WINDOW_MS = 15 * 60_000;

const schema = z.object({ email, password: z.string().max(1024) });

const wrong = () => new HookwellError('unauthorized', 'The email address or the password is wrong.');

/** Gives a session's token. Known and unknown addresses get the same answers and the same limits. */
export async function signInWithPassword(input: unknown, ip?: string) {
  const { email, password } = parse(schema, input);
  const user = await findAccount(email);
  // Guesses count against the password that they were made at, so a new one ends the lock-out.
  const target = `password ${user?.passwordHash ?? 'none'} for ${email}`;
  // The tight limit is for one address from one place, so that a stranger's guesses do not lock its owner out.
  const limits = {
    [`${target} from ${ip}`]: 10,
    ...(ip && { [`password from ${ip}`]: 100, [target]: 50 }),
  };
  for (const [key, max] of Object.entries(limits)) await limit(key, max, LIMIT_WINDOW_MS);

  if (!(await verifyPassword(password, user?.passwordHash)) || !user) throw wrong();
  await refund(Object.keys(limits));
  return transaction(async () => {
    // The password may have been replaced while it was being checked.
    const where = { id: user.id, passwordHash: user.passwordHash };
    if (!(await db().user.updateMany({ where, data: { lastSignInAt: new Date() } })).count) throw wrong();
    return startSession(user.id);
  });
}
