import { text } from '@/lib/operations/fields';

export const personName = text(100)
  .optional()
  .transform((name) => name || null);

/** What pages may know of a person. */
export const PERSON = { id: true, email: true, name: true, lastSignInAt: true } as const;
