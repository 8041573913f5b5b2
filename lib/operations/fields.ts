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

/** A name that comes in lists, where the complaint must say which one is meant. */
const listedName = (pattern: RegExp, rule: string) =>
  z
    .string()
    .trim()
    .regex(pattern, {
      error: ({ input = '' }) =>
        input && input.length <= 128 && storable(input)
          ? `“${input}” ${/\s/.test(input) ? 'has a space' : 'is not allowed'}. ${rule}`
          : rule,
    });

export const uid = (prefix: IdPrefix) =>
  name(/^(?!\.\.?$)[\w.-]{1,256}$/, 'Use 1 to 256 letters, digits, dots, dashes and underscores.').refine(
    (value) => !isId(prefix, value),
    `It must not start with ${prefix}_, as ids do.`,
  );

export const eventTypeName = name(
  /^(?!\.\.?$)[\w.-]{1,256}$/,
  'Use 1 to 256 letters, digits, dots, dashes and underscores.',
);

export const eventTypePattern = listedName(/^[\w.*-]{1,256}$/, 'Use an event type, or a wildcard such as invoice.*');

/** A channel or a tag. */
export const label = listedName(/^[\w.:/#@+-]{1,128}$/, 'Use 1 to 128 letters, digits and any of . _ - : / # @ +');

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
  .record(
    z.string().max(256).refine(storable, 'Remove the NUL character.'),
    z.string().max(4096).refine(storable, 'Remove the NUL character.'),
  )
  .refine((entries) => Object.keys(entries).length <= 100, 'Use at most 100 entries.');

/** Requests a second. */
export const throttleRate = z.int().min(1).max(65_535);

/** As databases and `date` write it: with a space for the T, or a zone such as +00 or +0000. */
const toIso = (written: string) =>
  written
    .replace(/^(.{10}) /, '$1T')
    .replace(/(:\d\d(?:\.\d+)?[+-]\d\d)(\d\d)?$/, (_, hours, minutes = '00') => `${hours}:${minutes}`);

const isoTime = z
  .string()
  .trim()
  .overwrite(toIso)
  .check(z.iso.datetime({ offset: true }))
  .transform((value) => new Date(value));

/** A Date, or ISO 8601 text with its zone. */
export const time = z.union([z.date(), isoTime], 'Expected a time with its zone, such as 2027-01-31T09:00:00Z.');
