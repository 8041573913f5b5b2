/** A field's text, or '' when the form has none. */
export function text(form: FormData, name: string) {
  const value = form.get(name);
  // Browsers submit every line break in a textarea as CRLF, whatever was typed.
  return typeof value === 'string' ? value.replaceAll('\r\n', '\n') : '';
}

export const checked = (form: FormData, name: string) => form.has(name);

/** The items of a field that lists them with commas, semicolons or white space between. */
export const list = (form: FormData, name: string) =>
  text(form, name)
    .split(/[\s,;]+/)
    .filter(Boolean);
