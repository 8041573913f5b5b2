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

/** What follows the URL in the signed bytes of a received request, or undefined if the body is not the hashed one. */
export function receivedFields(url: string, body: Uint8Array): Uint8Array | undefined {
  const hash = new URL(url).searchParams.get('bodySHA256');
  if (hash === null) return sortedFormFields(body);
  return hash === bodyHash(body) ? new Uint8Array() : undefined;
}

/** Twilio itself signs some requests with the port, even a default one, and some without. */
export function portVariants(url: string): string[] {
  const { protocol, hostname, port } = new URL(url);
  const rest = url.replace(/^\w+:\/\/[^/?]*/, '');
  const withPort = `:${port || (protocol === 'https:' ? 443 : 80)}`;
  return [withPort, ''].map((suffix) => `${protocol}//${hostname}${suffix}${rest}`);
}
