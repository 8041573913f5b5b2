import { href } from '@/app/_lib/url';

/** The name goes in the query, since a type may well be called "new". */
export const eventTypeHref = (name: string) => href('/admin/event-types/edit', { name });
