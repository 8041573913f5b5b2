import { invalid } from '@/lib/errors';

/** A field's text, or '' when the form has none. */
export function text(form: FormData, name: string) {
  const value = form.get(name);
  // Browsers submit every line break in a textarea as CRLF, whatever was typed.
  return typeof value === 'string' ? value.replaceAll('\r\n', '\n') : '';
}

export const checked = (form: FormData, name: string) => form.has(name);

/** An email address, or an IP address or range. */
const ADDRESS = /^([^@]+@[^@]+|(\d+(\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:.]*)(\/\d+)?)$/i;

/**
 * The items of a field that lists them with commas, semicolons or line breaks between. Spaces part only addresses.
 * Other words stay one item, so that `black friday` is refused as a tag and does not become two.
 */
export const list = (form: FormData, name: string) =>
  text(form, name)
    .split(/[,;\n]/)
    .flatMap((item) => {
      const words = item.trim().split(/\s+/);
      return words.every((word) => ADDRESS.test(word)) ? words : item.trim() || [];
    });

/** Digits, alone or in threes as in 1,000 or 1 000. */
const WHOLE_NUMBER = /^[-+]?(\d+|[1-9]\d{0,2}([,'’ _])\d{3}(\2\d{3})*)$/;

/** A whole number as people type it, or null for an empty field. It throws a refusal, so call it inside `act`. */
export function wholeNumber(form: FormData, name: string) {
  // NFKC makes plain digits and spaces of wide and non-breaking ones.
  const typed = text(form, name).normalize('NFKC').trim();
  if (!typed) return null;
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(typed)) {
    throw invalid(
      name,
      `${typed} could mean ${Number(typed)} or ${typed.replace('.', '')}. Enter a whole number without a dot.`,
    );
  }
  if (!WHOLE_NUMBER.test(typed)) throw invalid(name, 'Enter a whole number, in digits.');
  return Number(typed.replace(/[^\d-]/g, ''));
}
