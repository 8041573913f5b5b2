import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { parse } from '@/lib/errors';
import { type Bulk, page, pageInput } from '@/lib/operations/paging';
import type { DeliveryFilterInput } from './filter';
import { cursorOf } from './filter-sql';
import { reachFilter } from './reach-filter';
import { type DeliveryRow, readRows } from './rows';

/** The delivery log, by the time of publishing. */
export async function listDeliveries(
  actor: Actor,
  input: DeliveryFilterInput,
  paging: z.input<typeof pageInput> = {},
  bulk?: Bulk<DeliveryRow>,
) {
  const filter = await reachFilter(actor, 'read', input);
  return page<DeliveryRow>(parse(pageInput, paging), cursorOf, (seek) => readRows(filter, seek), bulk);
}
