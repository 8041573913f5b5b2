import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { afterCommit, db, transaction } from '@/lib/db/client';
import { wakeJob } from '@/lib/engine/wake';
import { notFound, parse } from '@/lib/errors';

const rejected = { rejection: { not: null } };

export async function countRejections(actor: Actor) {
  authorize(actor, 'readAll');
  return db().inbox.count({ where: rejected });
}

/** The newest events from `hookwell.publish()` that the ordinary publish refused, and how many there are in all. */
export async function listRejections(actor: Actor) {
  authorize(actor, 'readAll');
  const [rows, count] = await Promise.all([
    db().inbox.findMany({ where: rejected, omit: { payload: true }, orderBy: { id: 'desc' }, take: 50 }),
    countRejections(actor),
  ]);
  return { count, data: rows.map((row) => ({ ...row, id: String(row.id), rejection: row.rejection! })) };
}

export async function dismissRejection(actor: Actor, id: string) {
  authorize(actor, 'manageEvents');
  const where = { id: BigInt(parse(z.string().regex(/^\d{1,18}$/), id)), ...rejected };
  await transaction(async () => {
    if ((await db().inbox.deleteMany({ where })).count === 0) throw notFound('Rejected event');
    await audit(actor, 'rejection.dismissed', { targetId: id });
  });
}

/** Publishes all of them again, for when the cause, such as a wrong schema, has been put right. */
export async function retryRejections(actor: Actor) {
  authorize(actor, 'manageEvents');
  return transaction(async () => {
    const { count } = await db().inbox.updateMany({ where: rejected, data: { rejection: null } });
    await audit(actor, 'rejection.retried', { detail: { count } });
    await afterCommit(() => wakeJob('inbox'));
    return count;
  });
}
