import { FIELDS, placeholders, type Field } from './template';

export const SIGNATURE_SCHEMES = [
  'standard',
  'ed25519',
  'simple',
  'github',
  'stripe',
  'shopify',
  'twilio',
  'slack',
  'paddle',
  'custom',
] as const;
export const SIGNATURE_ALGORITHMS = ['sha256', 'sha512', 'sha384', 'sha1'] as const;
export const SIGNATURE_ENCODINGS = ['hex', 'base64', 'base64url'] as const;

export type SignatureScheme = (typeof SIGNATURE_SCHEMES)[number];

/**
 * How a request is signed. Templates may hold `{id}`, `{timestamp}` (Unix seconds), `{timestampMs}`, `{eventType}`,
 * `{eventId}` and `{url}`.
 */
export interface CustomSignature {
  /** The header that carries the signature. */
  header: string;
  /** Its value: a template with `{signature}`. */
  value: string;
  /** The signed bytes: a template with `{body}`. */
  signed: string;
  /** The hash of the HMAC. */
  algorithm: (typeof SIGNATURE_ALGORITHMS)[number];
  encoding: (typeof SIGNATURE_ENCODINGS)[number];
  /** Further headers, as templates. */
  headers?: Record<string, string>;
}

export interface Scheme extends CustomSignature {
  label: string;
  description: string;
  /** How a secret becomes a key. */
  key: 'base64' | 'text' | 'ed25519';
  /** Whether the receiver's verifier accepts one signature per live secret. */
  several: boolean;
  /** Present when the header's value is a list, whose last item in `value` is the one that repeats. */
  separator?: string;
  /** Where the vendor itself puts the id that stays the same on a retry. */
  vendorId?: { header: string } | { bodyField: string };
}

const HEX_HMAC = { algorithm: 'sha256', encoding: 'hex', key: 'text', several: false } as const;

const STANDARD_WEBHOOKS = {
  header: 'webhook-signature',
  signed: '{id}.{timestamp}.{body}',
  algorithm: 'sha256',
  encoding: 'base64',
  several: true,
  separator: ' ',
} as const;

/** Signing, verifying, the checker and the code samples all read this table. */
export const SCHEMES: Record<SignatureScheme, Scheme> = {
  standard: {
    ...STANDARD_WEBHOOKS,
    label: 'Standard Webhooks',
    description: 'Signs the id, the time and the body. Works with the Standard Webhooks and Svix libraries.',
    key: 'base64',
    value: 'v1,{signature}',
  },
  ed25519: {
    ...STANDARD_WEBHOOKS,
    label: 'Ed25519',
    description: 'Standard Webhooks with a key pair. The receiver holds only a public key, which cannot sign.',
    key: 'ed25519',
    value: 'v1a,{signature}',
  },
  simple: {
    ...HEX_HMAC,
    label: 'Simple HMAC',
    description: 'An HMAC-SHA256 of the body alone.',
    header: 'X-Signature',
    value: 'sha256={signature}',
    signed: '{body}',
  },
  github: {
    ...HEX_HMAC,
    label: 'GitHub',
    description: 'For receivers that verify GitHub’s webhooks.',
    header: 'X-Hub-Signature-256',
    value: 'sha256={signature}',
    signed: '{body}',
    headers: { 'X-GitHub-Event': '{eventType}', 'X-GitHub-Delivery': '{id}' },
    vendorId: { header: 'X-GitHub-Delivery' },
  },
  stripe: {
    ...HEX_HMAC,
    label: 'Stripe',
    description: 'For receivers that verify Stripe’s webhooks.',
    header: 'Stripe-Signature',
    value: 't={timestamp},v1={signature}',
    signed: '{timestamp}.{body}',
    several: true,
    separator: ',',
    vendorId: { bodyField: 'id' },
  },
  shopify: {
    ...HEX_HMAC,
    label: 'Shopify',
    description: 'For receivers that verify Shopify’s webhooks.',
    header: 'X-Shopify-Hmac-Sha256',
    value: '{signature}',
    signed: '{body}',
    encoding: 'base64',
    // Shopify's verifier refuses a request that lacks any of these, whatever they hold.
    headers: {
      'X-Shopify-Topic': '{eventType}',
      'X-Shopify-Shop-Domain': 'hookwell.invalid',
      'X-Shopify-API-Version': 'unstable',
      'X-Shopify-Webhook-Id': '{id}',
    },
    vendorId: { header: 'X-Shopify-Webhook-Id' },
  },
  twilio: {
    ...HEX_HMAC,
    label: 'Twilio',
    description: 'For receivers that verify Twilio’s webhooks. Signs the URL, which carries a hash of the body.',
    header: 'X-Twilio-Signature',
    value: '{signature}',
    // Here {body} stands for a form's sorted fields, and is empty for any other body. See twilio.ts.
    signed: '{url}{body}',
    algorithm: 'sha1',
    encoding: 'base64',
    vendorId: { header: 'I-Twilio-Idempotency-Token' },
  },
  slack: {
    ...HEX_HMAC,
    label: 'Slack',
    description: 'For receivers that verify Slack’s requests.',
    header: 'X-Slack-Signature',
    value: 'v0={signature}',
    signed: 'v0:{timestamp}:{body}',
    headers: { 'X-Slack-Request-Timestamp': '{timestamp}' },
    vendorId: { bodyField: 'event_id' },
  },
  paddle: {
    ...HEX_HMAC,
    label: 'Paddle',
    description: 'For receivers that verify Paddle’s webhooks. Paddle’s own library allows a delay of only 5 seconds.',
    header: 'Paddle-Signature',
    value: 'ts={timestamp};h1={signature}',
    signed: '{timestamp}:{body}',
    // Not `several`: Paddle's verifier reads only the last h1.
    separator: ';',
    vendorId: { bodyField: 'event_id' },
  },
  // An endpoint's `customSignature` replaces the header and templates of this row, which serve as an example.
  custom: {
    ...HEX_HMAC,
    label: 'Custom',
    description: 'Reproduces a home-grown HMAC scheme, so that its receivers need no change.',
    header: 'X-Webhook-Signature',
    value: '{signature}',
    signed: '{timestamp}.{body}',
    headers: { 'X-Webhook-Timestamp': '{timestamp}' },
  },
};

/** The headers that every delivery carries, whatever its scheme. */
export const COMMON_HEADERS: Record<string, string> = {
  'webhook-id': '{id}',
  'webhook-timestamp': '{timestamp}',
  'webhook-event-type': '{eventType}',
  'webhook-event-id': '{eventId}',
};

export function resolveScheme(scheme: SignatureScheme, custom?: CustomSignature | null): Scheme {
  if (scheme !== 'custom') return SCHEMES[scheme];
  if (!custom) throw new TypeError('The custom scheme needs a description of its signature.');
  const { header, value, signed, algorithm, encoding, headers } = custom;
  return { ...SCHEMES.custom, header, value, signed, algorithm, encoding, headers };
}

export const signsTimestamp = ({ signed }: CustomSignature): boolean => /\{timestamp(Ms)?\}/.test(signed);

export const usesUrl = ({ signed, value }: CustomSignature): boolean => (signed + value).includes('{url}');

/** The lower-case headers that hold just this field, the scheme's own first. */
export function headersHolding({ headers = {} }: CustomSignature, field: Field): string[] {
  return [...Object.entries(headers), ...Object.entries(COMMON_HEADERS)]
    .filter(([, template]) => template === `{${field}}`)
    .map(([name]) => name.toLowerCase());
}

/** The lower-case names of all headers that the signer sets for this scheme. */
export function signatureHeaderNames(scheme: SignatureScheme, custom?: CustomSignature | null): string[] {
  const { header, headers } = resolveScheme(scheme, custom);
  const names = [...Object.keys({ ...COMMON_HEADERS, ...headers }), SCHEMES.standard.header, header];
  return [...new Set(names.map((name) => name.toLowerCase()))];
}

const MAX_TEMPLATE_LENGTH = 256;
const MAX_HEADERS = 16;
const RESERVED_HEADER =
  /^(webhook-(id|timestamp|signature|event-type|event-id)|content-(type|length|encoding)|proxy-.*|host|user-agent|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|__proto__)$/i;

export function headerNameProblem(name: string): string | undefined {
  if (!/^[\w!#$%&'*+.^`|~-]{1,128}$/.test(name)) {
    return `"${name}" is not a valid header name. Use letters, digits and hyphens, as in X-Acme-Signature.`;
  }
  if (RESERVED_HEADER.test(name)) return `${name} is reserved. Choose another header name.`;
}

function templateProblem(template: string, required?: 'body' | 'signature'): string | undefined {
  if (template.length > MAX_TEMPLATE_LENGTH) return `Use at most ${MAX_TEMPLATE_LENGTH} characters.`;
  const allowed: string[] = required ? [required, ...FIELDS] : [...FIELDS];
  const used = placeholders(template);
  const unknown = used.find((name) => !allowed.includes(name));
  if (unknown !== undefined) {
    return `{${unknown}} cannot be used here. Use ${allowed.map((name) => `{${name}}`).join(', ')}.`;
  }
  if (required && !used.includes(required)) return `Include {${required}}.`;
  const repeated = used.find((name, index) => used.indexOf(name) !== index);
  if (repeated) return `Use {${repeated}} only once.`;
}

function headerValueProblem(template: string, required?: 'signature'): string | undefined {
  if (!/^[ -~]*$/.test(template)) return 'A header value can hold only printable ASCII characters, on one line.';
  // With no eventId, a space beside its placeholder would be at the edge, where HTTP drops it.
  if (/^ | $/.test(template.replace('{eventId}', ''))) return 'A header value cannot start or end with a space.';
  return templateProblem(template, required);
}

function extraHeadersProblem({ header, headers = {} }: CustomSignature): string | undefined {
  if (Object.keys(headers).length > MAX_HEADERS) return `Use at most ${MAX_HEADERS} headers.`;
  const seen = new Set([header.toLowerCase()]);
  for (const [name, value] of Object.entries(headers)) {
    if (seen.has(name.toLowerCase())) return `${name} is set twice.`;
    seen.add(name.toLowerCase());
    const valueProblem = headerValueProblem(value);
    const problem = headerNameProblem(name) ?? (valueProblem && `${name}: ${valueProblem}`);
    if (problem) return problem;
  }
}

const choiceProblem = (value: string, choices: readonly string[]) =>
  choices.includes(value) ? undefined : `Use one of ${choices.join(', ')}.`;

export function customSignatureProblem(
  custom: CustomSignature,
): { field: keyof CustomSignature; message: string } | undefined {
  const problems = [
    ['header', headerNameProblem(custom.header)],
    ['value', headerValueProblem(custom.value, 'signature')],
    ['signed', templateProblem(custom.signed, 'body')],
    ['algorithm', choiceProblem(custom.algorithm, SIGNATURE_ALGORITHMS)],
    ['encoding', choiceProblem(custom.encoding, SIGNATURE_ENCODINGS)],
    ['headers', extraHeadersProblem(custom)],
  ] as const;
  for (const [field, message] of problems) if (message) return { field, message };
}
