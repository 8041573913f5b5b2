import { createHash } from 'node:crypto';

// Twilio signs the URL. A JSON body is tied to it by a hash in the query; a form's fields are signed after it.

export const bodyHash = (body: Uint8Array): string => createHash('sha256').update(body).digest('hex');

/** The URL as a receiver can rebuild it from the request: normalised, with no credentials and no fragment. */
export function visibleUrl(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return origin + pathname + search;
}

export function withBodyHash(url: string, body: Uint8Array): string {
  const { origin, pathname, search } = new URL(url);
  // URLSearchParams would re-encode the rest of the query.
  const query = search ? search.slice(1).split('&') : [];
  const others = query.filter((pair) => !pair.startsWith('bodySHA256='));
  return `${origin}${pathname}?${[...others, `bodySHA256=${bodyHash(body)}`].join('&')}`;
}

/** Each decoded name and value, sorted by name. A repeated name's values are sorted too, and count once each. */
export function sortedFormFields(body: Uint8Array): Uint8Array {
  const fields = new Map<string, Set<string>>();
  for (const [name, value] of new URLSearchParams(Buffer.from(body).toString())) {
    fields.set(name, (fields.get(name) ?? new Set<string>()).add(value));
  }
  const pairs = [...fields.keys()].sort().flatMap((name) => [...fields.get(name)!].sort().map((value) => name + value));
  return Buffer.from(pairs.join(''));
}
