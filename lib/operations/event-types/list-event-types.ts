import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { db, type EventType, type Prisma } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { text } from '../fields';
import { page, pageInput, seekBy } from '../paging';
import { containing } from '../subscribers/list-subscribers';
import { visibleTo } from './get-event-type';

export const listEventTypesInput = pageInput.extend({
  order: pageInput.shape.order.unwrap().default('ascending'),
  search: text(256).nullish(),
  includeArchived: z.boolean().default(false),
});

/** By name. */
export async function listEventTypes(actor: Actor, input: z.input<typeof listEventTypesInput> = {}) {
  const conditions: Prisma.EventTypeWhereInput[] = [visibleTo(actor)];
  const { search, includeArchived, ...paging } = parse(listEventTypesInput, input);
  if (!includeArchived) conditions.push({ archived: false });
  if (search) conditions.push({ OR: [{ name: containing(search) }, { description: containing(search) }] });
  return page(
    paging,
    (eventType: EventType) => eventType.name,
    (seek) => db().eventType.findMany(seekBy('name', seek, { AND: conditions })),
  );
}

/** The whole catalog as subscribers see it, whoever asks. */
export async function listCatalog(actor: Actor) {
  const where = { ...visibleTo(actor), listed: true, archived: false };
  return db().eventType.findMany({ where, orderBy: { name: 'asc' } });
}
