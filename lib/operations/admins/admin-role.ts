import { z } from 'zod';
import { AdminRole, db, query, sql } from '@/lib/db/client';

export const adminRole = z.enum(AdminRole, 'Choose admin or support.');

export const hasAdmin = async () => (await db().user.count({ where: { adminRole: 'admin' } })) > 0;

/** Makes changes to who is an admin take turns, so that two at once cannot both be "the first" or "not the last". */
export async function lockAdmins() {
  await query(sql`select pg_advisory_xact_lock(hashtext('hookwell admins'))`);
}
