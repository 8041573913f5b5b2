import { sign } from 'node:crypto';
import { companionKey, hmacKey, privateKey } from './keys';
import { compileMessage, hmac, v1aContent, v2aContent } from './mac';
import {
  COMMON_HEADERS,
  resolveScheme,
  SCHEMES,
  usesUrl,
  type CustomSignature,
  type Scheme,
  type SignatureScheme,
} from './schemes';
import { compileTemplate, type Fields } from './template';
import { sortedFormFields, visibleUrl, withBodyHash } from './twilio';

export interface SigningSecret {
  secret: string;
  /** In milliseconds; null for the current secret. */
  expiresAt: number | null;
}

export interface SignerOptions {
  scheme: SignatureScheme;
  custom?: CustomSignature | null;
  endpointId: string;
  /** Newest first. */
  secrets: SigningSecret[];
}

export interface RequestToSign {
  id: string;
  eventType: string;
  eventId: string | null;
  url: string;
  body: Uint8Array;
  /** Whether the body is form-encoded. */
  form: boolean;
  /** In milliseconds. */
  now: number;
  /** Sign as if the rotation were over, so that a receiver can try its new secret. */
  newestOnly?: boolean;
}

/**
 * Gives the URL to request, and lower-case header names and their values in turn, as in Node's `rawHeaders`.
 * A scheme that signs the URL drops any credentials from it.
 */
export type Signer = (request: RequestToSign) => { url: string; headers: string[] };

type HeaderSigner = (request: RequestToSign, fields: Fields, body: Uint8Array) => string;

/** The secrets that sign now. Where only one can, it is the oldest live one: the receiver is sure to have that. */
export function signingSecrets<Secret extends Pick<SigningSecret, 'expiresAt'>>(
  secrets: Secret[],
  { several }: Pick<Scheme, 'several'>,
  { now, newestOnly }: Pick<RequestToSign, 'now' | 'newestOnly'>,
): Secret[] {
  const live = secrets.filter(({ expiresAt }) => expiresAt === null || expiresAt > now);
  if (live.length === 0) throw new Error('The endpoint has no live secret that suits its signature scheme.');
  if (newestOnly) return live.slice(0, 1);
  return several ? live : live.slice(-1);
}

function compile(scheme: Scheme) {
  const [start, end] = scheme.value.split('{signature}') as [string, string];
  return {
    header: scheme.header.toLowerCase(),
    signsUrl: usesUrl(scheme) || Object.values(scheme.headers ?? {}).some((value) => value.includes('{url}')),
    plainHeaders: Object.entries({ ...COMMON_HEADERS, ...scheme.headers }).map(([name, template]) => ({
      name: name.toLowerCase(),
      fill: compileTemplate(template),
    })),
    compose: compileMessage(scheme),
    before: compileTemplate(start),
    between: scheme.separator ? scheme.separator + start.split(scheme.separator).at(-1) : '',
    after: compileTemplate(end),
  };
}

const compiled = new WeakMap<Scheme, ReturnType<typeof compile>>();

/** Shared by all endpoints with this scheme. */
const templatesOf = (scheme: Scheme) => compiled.get(scheme) ?? compiled.set(scheme, compile(scheme)).get(scheme)!;

function hmacSigner(scheme: Scheme, secrets: SigningSecret[], toKey: (secret: string) => Buffer): HeaderSigner {
  const keys = secrets.map(({ secret, expiresAt }) => ({ key: toKey(secret.trim()), expiresAt }));
  const { compose, before, between, after } = templatesOf(scheme);
  return (request, fields, body) => {
    const message = compose(fields, body);
    const signatures = signingSecrets(keys, scheme, request).map(({ key }) => hmac(scheme, key, message));
    return before(fields) + signatures.join(between) + after(fields);
  };
}

function ed25519Signer(scheme: Scheme, secrets: SigningSecret[], endpointId: string): HeaderSigner {
  // After a change of scheme, the old secrets may be HMAC ones.
  const keys = secrets.flatMap(({ secret, expiresAt }) => {
    const key = privateKey(secret.trim());
    return key ? [{ key, expiresAt }] : [];
  });
  const { compose } = templatesOf(scheme);
  return (request, fields, body) => {
    const message = compose(fields, body);
    const [v1a, v2a] = [v1aContent(message), v2aContent(endpointId, message)];
    return signingSecrets(keys, scheme, request)
      .map(({ key }) => `v1a,${sign(null, v1a, key).toString('base64')} v2a,${sign(null, v2a, key).toString('base64')}`)
      .join(' ');
  };
}

const NO_BYTES = new Uint8Array();

/** Does all decoding and template parsing now, so keep the signer for as long as the endpoint is unchanged. */
export function createSigner({ scheme: name, custom, endpointId, secrets }: SignerOptions): Signer {
  const scheme = resolveScheme(name, custom);
  const { header, signsUrl, plainHeaders } = templatesOf(scheme);
  const hmacSecrets = secrets.filter(({ secret }) => !privateKey(secret.trim()));
  const signOwn =
    scheme.key === 'ed25519'
      ? ed25519Signer(scheme, secrets, endpointId)
      : hmacSigner(scheme, hmacSecrets, (secret) => hmacKey(scheme, secret));
  // The other schemes sign no id, and some no time. With this one any receiver can have replay protection.
  const signCompanion = scheme.key === 'text' && hmacSigner(SCHEMES.standard, hmacSecrets, companionKey);

  return (request) => {
    let { url, body } = request;
    if (name === 'twilio' && !request.form) [url, body] = [withBodyHash(url, body), NO_BYTES];
    else if (name === 'twilio') [url, body] = [visibleUrl(url), sortedFormFields(body)];
    else if (signsUrl) url = visibleUrl(url);

    const timestamp = String(Math.floor(request.now / 1000));
    const { id, eventType, eventId } = request;
    const fields = { id, timestamp, timestampMs: `${timestamp}000`, eventType, eventId: eventId ?? '', url };
    const headers: string[] = [];
    for (const { name, fill } of plainHeaders) {
      const value = fill(fields);
      if (value) headers.push(name, value);
    }
    headers.push(header, signOwn(request, fields, body));
    if (signCompanion) headers.push(SCHEMES.standard.header, signCompanion(request, fields, request.body));
    return { url, headers };
  };
}
