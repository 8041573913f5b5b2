import { signatureMatches, signedMessages, verifyingKeys } from './match';
import { headerMap, readHeaders, type HeaderSource } from './read-headers';
import {
  customSignatureProblem,
  resolveScheme,
  SIGNATURE_SCHEMES,
  usesUrl,
  type CustomSignature,
  type Scheme,
  type SignatureScheme,
} from './schemes';
import { bodyNotRaw, WebhookVerificationError } from './verification-error';

export const DEFAULT_TOLERANCE_SECONDS = 300;

export interface VerifyOptions {
  /** The secret, or several during a rotation. For `ed25519`, the public key. Empty entries are ignored. */
  secret: string | undefined | readonly (string | undefined)[];
  /** Default `standard`, which also verifies Svix's webhooks. */
  scheme?: SignatureScheme;
  /** The description of a `custom` scheme. */
  custom?: CustomSignature | null;
  /** For `ed25519`: accept only signatures made for this endpoint (`v2a`). */
  endpointId?: string;
  /** For schemes that sign the URL, behind a proxy: the URL that the sender was given. The query comes from the request. */
  publicUrl?: string;
  /** How far a signed timestamp may be from now, either way. Default 300. */
  toleranceSeconds?: number;
  /** The clock, in milliseconds. */
  now?: () => number;
}

export interface ReceivedRequest {
  /** Exactly as it arrived. */
  body: string | Uint8Array | ArrayBuffer;
  headers: HeaderSource;
  /** With its query. Needed only by schemes that sign the URL. */
  url?: string;
}

export interface Webhook {
  /** The same on every retry. Undefined if the sender gives none. Only `standard` and `ed25519` sign it. */
  id: string | undefined;
  /** When it was signed. Undefined if the scheme signs no time. */
  timestamp: Date | undefined;
  /** From a header that no built-in scheme signs. */
  eventType: string | undefined;
  /** The publisher's own id, from a header that no built-in scheme signs. */
  eventId: string | undefined;
  body: Uint8Array;
  text(): string;
  /** The parsed JSON. For a form: the JSON in its `payload` field, or else its fields. */
  json<Payload = unknown>(): Payload;
}

const invalidOptions = (message: string) => new WebhookVerificationError('invalid_options', message);

function chooseScheme({ custom, scheme = custom ? 'custom' : 'standard', endpointId }: VerifyOptions): Scheme {
  if (!SIGNATURE_SCHEMES.includes(scheme))
    throw invalidOptions(`scheme must be one of ${SIGNATURE_SCHEMES.join(', ')}.`);
  if (scheme === 'custom') {
    const texts = [custom?.header, custom?.value, custom?.signed, ...Object.values(custom?.headers ?? {})];
    if (!custom || texts.some((text) => typeof text !== 'string')) {
      throw invalidOptions('The custom scheme needs custom: { header, value, signed, algorithm, encoding }.');
    }
    const problem = customSignatureProblem(custom);
    if (problem) throw invalidOptions(`custom.${problem.field}: ${problem.message}`);
  }
  const resolved = resolveScheme(scheme, custom);
  return scheme === 'ed25519' && endpointId ? { ...resolved, value: 'v2a,{signature}' } : resolved;
}

function listSecrets(secret: VerifyOptions['secret']): string[] {
  const secrets = [secret].flat().flatMap((entry) => (typeof entry === 'string' && entry.trim()) || []);
  if (secrets.length > 0) return secrets;
  throw invalidOptions('secret must be a string, and not empty. Is its environment variable set?');
}

function rawBytes(body: unknown): Buffer {
  if (typeof body === 'string') return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  // instanceof would miss an ArrayBuffer from another realm, as under Jest.
  if (Object.prototype.toString.call(body) === '[object ArrayBuffer]') return Buffer.from(body as ArrayBuffer);
  throw bodyNotRaw();
}

function requestedUrl(url: unknown, publicUrl: string | undefined): string {
  if (typeof url !== 'string' || (!publicUrl && !/^https?:\/\//i.test(url))) {
    throw invalidOptions('This scheme signs the URL. Pass the full url of the request, or its path and a publicUrl.');
  }
  return publicUrl ? publicUrl.split(/[?#]/)[0] + (/\?.*/.exec(url)?.[0] ?? '') : url;
}

function checkAge(signedAt: number, now: number, toleranceSeconds: number): void {
  const age = Math.floor(now / 1000) - Math.floor(signedAt / 1000);
  if (Math.abs(age) <= toleranceSeconds) return;
  throw new WebhookVerificationError(
    age > 0 ? 'timestamp_too_old' : 'timestamp_too_new',
    `The signature is right, but its timestamp is ${Math.abs(age)} seconds in the ${age > 0 ? 'past' : 'future'} ` +
      `and ${toleranceSeconds} are allowed. Either this is a replay, or a clock is wrong.`,
  );
}

function parsePayload(text: string, contentType = '') {
  try {
    // curl labels any body a form unless told otherwise, so JSON is recognised by its first character.
    if (!/x-www-form-urlencoded/i.test(contentType) || /^\s*[{[]/.test(text)) return JSON.parse(text);
    const form = new URLSearchParams(text);
    return form.has('payload') ? JSON.parse(form.get('payload')!) : Object.fromEntries(form);
  } catch {
    throw new WebhookVerificationError('invalid_payload', 'The signature is right, but the payload is not JSON.');
  }
}

function vendorId({ vendorId }: Scheme, headers: Map<string, string>, body: Buffer): string | undefined {
  if (!vendorId) return undefined;
  if ('header' in vendorId) return headers.get(vendorId.header.toLowerCase());
  try {
    const id: unknown = JSON.parse(body.toString())[vendorId.bodyField];
    return typeof id === 'string' ? id : undefined;
  } catch {
    return undefined;
  }
}

/** Checks the options now, and gives a function that returns a verified webhook or throws `WebhookVerificationError`. */
export function createVerifier(options: VerifyOptions): (request: ReceivedRequest) => Webhook {
  const secrets = listSecrets(options?.secret);
  const chosen = chooseScheme(options);
  const keys = secrets.flatMap((secret) => verifyingKeys(chosen, secret));
  const { endpointId, publicUrl, toleranceSeconds = DEFAULT_TOLERANCE_SECONDS, now = Date.now } = options;
  if (!(toleranceSeconds >= 0)) throw invalidOptions('toleranceSeconds must be a number, 0 or more.');
  if (typeof now !== 'function') throw invalidOptions('now must be a function that gives milliseconds.');
  if (publicUrl && !URL.canParse(publicUrl)) throw invalidOptions('publicUrl must be a full URL, with https://.');

  return (request) => {
    const body = rawBytes(request?.body);
    const headers = headerMap(request.headers);
    // Twilio names its newer hash in a header of its own.
    const twilioSha256 = /algorithm=HMAC_SHA256/i.test(headers.get('x-twilio-webhooks-signature-settings') ?? '');
    const scheme: Scheme = options.scheme === 'twilio' && twilioSha256 ? { ...chosen, algorithm: 'sha256' } : chosen;

    const signed = readHeaders(scheme, headers, usesUrl(scheme) ? requestedUrl(request.url, publicUrl) : '');
    const messages = signedMessages(scheme, signed, body);
    if (!keys.some((key) => signatureMatches(scheme, key, messages, signed.signatures, endpointId))) {
      const advice = usesUrl(scheme) ? ' This scheme also signs the URL: behind a proxy, set publicUrl.' : '';
      throw new WebhookVerificationError(
        'invalid_signature',
        `The signature does not match. Check the secret, and that the body is exactly as it arrived.${advice}`,
      );
    }
    const { fields, signedAt } = signed;
    if (signedAt !== undefined) checkAge(signedAt, now(), toleranceSeconds);

    return {
      id: fields.id || vendorId(scheme, headers, body),
      timestamp: signedAt === undefined ? undefined : new Date(signedAt),
      eventType: fields.eventType || undefined,
      eventId: fields.eventId || undefined,
      body,
      text: () => body.toString(),
      json: () => parsePayload(body.toString(), headers.get('content-type')),
    };
  };
}

/** Returns the verified webhook, or throws `WebhookVerificationError`. */
export function verify(request: ReceivedRequest, options: VerifyOptions): Webhook {
  return createVerifier(options)(request);
}
