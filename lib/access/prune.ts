import { db } from '@/lib/db/client';

/** Deletes what has expired. Nothing relies on it for safety: every read checks the expiry itself. */
export async function pruneAccess() {
  const where = { expiresAt: { lt: new Date() } };
  await db().session.deleteMany({ where });
  await db().signInToken.deleteMany({ where });
  await db().rateLimit.deleteMany({ where });
  await db().invitation.deleteMany({ where });
}
