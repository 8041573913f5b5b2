import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db } from '@/lib/db/client';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { requireOperator } from '../admins/create-admin';
import { readRecords } from './records';

const PAGE = 200;

/** Every subscriber's record. This is the one way by which secrets leave in bulk, so only the operator may use it. */
export async function* exportSubscribers(actor: Actor, { withCredentials }: { withCredentials: boolean }) {
  requireOperator(actor);
  await audit(actor, 'subscribers.exported', { detail: { withCredentials } });
  // The hidden subscriber's id sorts before all others.
  for (let after: string | undefined = SYSTEM_SUBSCRIBER_ID; after;) {
    const page: { id: string }[] = await db().subscriber.findMany({
      where: { id: { gt: after }, deletedAt: null },
      select: { id: true },
      orderBy: { id: 'asc' },
      take: PAGE,
    });
    const ids = page.map(({ id }) => id);
    yield* await readRecords(ids, withCredentials);
    after = ids[PAGE - 1];
  }
}
