import { cache } from 'react';
import { listCatalog } from '@/lib/operations/event-types/list-event-types';
import type { Scope } from './scope';

/** The event types that this scope's endpoints can receive. */
export const catalogOf = cache(({ actor }: Scope) => listCatalog(actor));

/** Only what the picker shows, since schemas can be large. */
export const choicesOf = async (scope: Scope) =>
  (await catalogOf(scope)).map(({ name, description, deprecated }) => ({
    name,
    description: description.split('\n')[0]!.slice(0, 200),
    deprecated,
  }));

export type Choice = Awaited<ReturnType<typeof choicesOf>>[number];
