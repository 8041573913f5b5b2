import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { db, sql } from '@/lib/db/client';
import { readItems } from './items';
import { headline, whatHappened } from './wording';

export const ALERTS_SHOWN = 100;

/** A subscriber's latest alerts, newest first, also those whose mail is not due yet. */
export async function listAlerts(actor: Actor, subscriber: string) {
  const { id } = await reachSubscriber(actor, 'read', subscriber);
  const items = await readItems(sql`
    select * from hookwell.alert_item where subscriber_id = ${id} and not digest
    order by last_at desc limit ${ALERTS_SHOWN}`);
  const endpoints = await db().endpoint.findMany({
    where: { id: { in: items.map(({ endpointId }) => endpointId) } },
    select: { id: true, url: true },
  });
  const urls = new Map(endpoints.map(({ id, url }) => [id, url]));
  return items.map((item) => ({
    ...item,
    url: urls.get(item.endpointId) ?? item.endpointName,
    headline: headline(item),
    reason: whatHappened(item.cause),
  }));
}
