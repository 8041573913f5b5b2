import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db, type Prisma, sql, type Subscriber } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { text } from '../fields';
import { pageByKeys, pageInput, rowBytes, seekBy } from '../paging';

export const listSubscribersInput = pageInput.extend({
  /** Part of a name or uid, or a whole id. */
  search: text(256).nullish(),
  withEndpoints: z.boolean().default(false),
  /** Leaves out those that have endpoints, all of them disabled. */
  withoutDisabled: z.boolean().default(false),
});

/** Prisma passes LIKE's wildcards through. */
export const containing = (search: string) =>
  ({ contains: search.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' }) as const;

export async function listSubscribers(actor: Actor, input: z.input<typeof listSubscribersInput> = {}) {
  authorize(actor, 'readAll');
  const { search, withEndpoints, withoutDisabled, ...paging } = parse(listSubscribersInput, input);
  const present = { deletedAt: null };
  const conditions: Prisma.SubscriberWhereInput[] = [present, { id: { not: SYSTEM_SUBSCRIBER_ID } }];
  if (search) conditions.push({ OR: [{ id: search }, { name: containing(search) }, { uid: containing(search) }] });
  if (withEndpoints) conditions.push({ endpoints: { some: present } });
  if (withoutDisabled) {
    const enabled = { ...present, disabledReason: null };
    conditions.push({ OR: [{ endpoints: { none: present } }, { endpoints: { some: enabled } }] });
  }
  return pageByKeys<'id', Subscriber>(paging, 'id', {
    keys: (seek) => db().subscriber.findMany({ ...seekBy('id', seek, { AND: conditions }), select: { id: true } }),
    bytes: rowBytes(sql`hookwell.subscriber`, sql`id`),
    load: (ids) => db().subscriber.findMany({ where: { id: { in: ids } } }),
  });
}
