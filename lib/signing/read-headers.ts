import { headersHolding, type Scheme } from './schemes';
import { placeholders, splitTemplate, type Field, type Fields } from './template';
import { WebhookVerificationError } from './verification-error';

/** Fetch's `Headers`, a `Map`, or an object such as Node's `request.headers`. Names may be in any case. */
export type HeaderSource = Iterable<readonly [string, string]> | Record<string, string | string[] | undefined>;

export function headerMap(source: HeaderSource): Map<string, string> {
  if (typeof source !== 'object' || source === null) {
    throw new WebhookVerificationError('invalid_options', 'Pass the request’s headers, as an object or as Headers.');
  }
  const headers = new Map<string, string>();
  for (const entry of Symbol.iterator in source ? source : Object.entries(source)) {
    const [name, values]: unknown[] = Array.isArray(entry) ? entry : [];
    const value: unknown = Array.isArray(values) ? values[0] : values;
    if (typeof name !== 'string' || (typeof value !== 'string' && typeof value !== 'number')) continue;
    if (String(value).trim()) headers.set(name.toLowerCase(), String(value).trim());
  }
  // Svix sends the Standard Webhooks headers under its own name.
  for (const name of ['id', 'timestamp', 'signature']) {
    const value = headers.get(`webhook-${name}`) ?? headers.get(`svix-${name}`);
    if (value) headers.set(`webhook-${name}`, value);
  }
  return headers;
}

const MAC_BYTES = { sha1: 20, sha256: 32, sha384: 48, sha512: 64 };
const TIME = '\\d{1,15}';

/** The length is exact, so that a signature can be told from whatever stands next to it. */
export function signaturePattern({ key, algorithm, encoding }: Scheme): string {
  const { length } = Buffer.alloc(key === 'ed25519' ? 64 : MAC_BYTES[algorithm]).toString(encoding);
  return `${{ hex: '[0-9a-fA-F]', base64: '[A-Za-z0-9+/=]', base64url: '[\\w-]' }[encoding]}{${length}}`;
}

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Captures the signature and the time. The other fields are known by now, so nothing is left to backtrack over. */
function itemPattern(scheme: Scheme, template: string, known: Partial<Fields>): RegExp {
  const parts = splitTemplate(template).map((part, index) => {
    if (index % 2 === 0) return escapeRegExp(part);
    if (part === 'signature') return `(?<signature>${signaturePattern(scheme)})`;
    return part.startsWith('timestamp') ? `(?<${part}>${TIME})` : escapeRegExp(known[part as Field] ?? '');
  });
  return new RegExp(`^${parts.join('')}$`);
}

const missing = (name: string) => new WebhookVerificationError('missing_header', `The ${name} header is missing.`);

function parseSignatureHeader(scheme: Scheme, value: string | undefined, known: Partial<Fields>) {
  if (!value) throw missing(scheme.header);
  const split = (text: string) => (scheme.separator ? text.split(scheme.separator) : [text]);
  const items = split(value).map((item) => item.trim());
  const signatures = new Set<string>();
  const times: Partial<Fields> = {};
  // Items that fit no template are versions that this verifier does not know, such as Stripe's v0.
  for (const template of split(scheme.value)) {
    const pattern = itemPattern(scheme, template, known);
    const matches = items.map((item) => pattern.exec(item)?.groups).filter((groups) => groups !== undefined);
    if (matches.length === 0) {
      const message = `The ${scheme.header} header should have the form ${scheme.value}, with the whole signature in ${scheme.encoding}.`;
      throw new WebhookVerificationError('malformed_header', message);
    }
    for (const { signature, ...time } of matches) {
      if (signature) signatures.add(scheme.encoding === 'hex' ? signature.toLowerCase() : signature);
      Object.assign(times, time);
    }
  }
  return { signatures: [...signatures], times };
}

export interface SignedHeaders {
  signatures: string[];
  fields: Fields;
  /** In milliseconds. Undefined when the scheme signs no time, since anyone can rewrite an unsigned one. */
  signedAt: number | undefined;
}

export function readHeaders(scheme: Scheme, headers: Map<string, string>, url: string): SignedHeaders {
  const read = (field: Field) =>
    headersHolding(scheme, field)
      .map((name) => headers.get(name))
      .find(Boolean) ?? '';
  const known = { id: read('id'), eventType: read('eventType'), eventId: read('eventId'), url };
  const { signatures, times } = parseSignatureHeader(scheme, headers.get(scheme.header.toLowerCase()), known);

  const milliseconds = times.timestampMs ?? read('timestampMs');
  const timestamp = times.timestamp ?? (milliseconds.slice(0, -3) || read('timestamp'));
  const fields = { ...known, timestamp, timestampMs: milliseconds || (timestamp && `${timestamp}000`) };

  let signedAt;
  for (const field of placeholders(scheme.signed)) {
    if (field !== 'id' && field !== 'eventType' && field !== 'timestamp' && field !== 'timestampMs') continue;
    const name = headersHolding(scheme, field)[0] ?? 'webhook-timestamp';
    if (!fields[field]) throw missing(name);
    if (field === 'id' || field === 'eventType') continue;
    if (!new RegExp(`^${TIME}$`).test(fields[field])) {
      throw new WebhookVerificationError('malformed_header', `The ${name} header should be a Unix time, in digits.`);
    }
    signedAt = Number(fields[field]) * (field === 'timestamp' ? 1000 : 1);
  }
  return { signatures, fields, signedAt };
}
