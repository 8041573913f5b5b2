import { z } from 'zod';
import { type IdPrefix, isId } from '@/lib/ids';

/** Whether PostgreSQL can store it as text: it has no NUL and no half of a surrogate pair. */
export const storable = (value: string) => !value.includes('\0') && value.isWellFormed();

export const text = (max: number) =>
  z
    .string()
    .trim()
    .max(max, `Use at most ${max} characters.`)
    .refine(storable, 'Remove the NUL or broken Unicode character.');

export const requiredText = (max: number) => text(max).min(1, 'This is required.');

/** An id or uid from a path or form, which may well name nothing. */
export const reference = requiredText(256);

const name = (pattern: RegExp, rule: string) => z.string().trim().regex(pattern, rule);

export const uid = (prefix: IdPrefix) =>
  name(/^(?!\.\.?$)[\w.-]{1,256}$/, 'Use 1 to 256 letters, digits, dots, dashes and underscores.').refine(
    (value) => !isId(prefix, value),
    `It must not start with ${prefix}_, as ids do.`,
  );

export const eventTypeName = name(
  /^(?!\.\.?$)[\w.-]{1,256}$/,
  'Use 1 to 256 letters, digits, dots, dashes and underscores.',
);

export const eventTypePattern = name(/^[\w.*-]{1,256}$/, 'Use an event type, or a wildcard such as invoice.*');

/** A channel or a tag. */
export const label = name(/^[\w.:/#@+-]{1,128}$/, 'Use 1 to 128 letters, digits and any of . _ - : / # @ +');

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(
    z
      .email({ error: ({ input }) => (input ? `${input} is not an email address.` : 'Enter an email address.') })
      .max(254),
  );

export const metadata = z
  .record(z.string().max(256).refine(storable), z.string().max(4096).refine(storable, 'Remove the NUL character.'))
  .refine((entries) => Object.keys(entries).length <= 100, 'Use at most 100 entries.');

/** Requests a second. */
export const throttleRate = z.int().min(1).max(65_535);

/** A Date, or ISO 8601 text with its zone. */
export const time = z.union(
  [z.date(), z.iso.datetime({ offset: true }).transform((value) => new Date(value))],
  'Expected a time with its zone, such as 2027-01-31T09:00:00Z.',
);
