import { z } from 'zod';
import { config } from '@/lib/config';
import { parseSchedule, SCHEDULE_RULE, splitList } from '@/lib/duration';
import { compileFilter } from '@/lib/engine/payload-filter';
import { eventTypePattern, label, metadata, storable, text, throttleRate, uid } from '@/lib/operations/fields';
import { checkUrl } from '@/lib/outbound/url';
import {
  customSignatureProblem,
  SIGNATURE_ALGORITHMS,
  SIGNATURE_ENCODINGS,
  SIGNATURE_SCHEMES,
} from '@/lib/signing/schemes';
import { headers } from './header-rules';

const UNSTORABLE = 'Remove the NUL or broken Unicode character.';
const TIMEOUT_RULE = 'Use a whole number of seconds from 1 to 120.';

const url = z.string('Enter a URL, such as https://example.com/webhooks.').transform((typed, context) => {
  const checked = checkUrl(typed, { allowedSubnets: config().ALLOWED_SUBNETS, allowHttp: config().ALLOW_HTTP });
  if (!('problem' in checked)) return checked;
  context.addIssue(checked.problem);
  return z.NEVER;
});

/** Null, like the empty list, means all. */
const selection = (item: z.ZodString, max: number) =>
  z
    .array(item)
    .max(max, `Use at most ${max}.`)
    .nullable()
    .transform((items) => [...new Set(items)]);

const customSignature = z
  .strictObject({
    header: text(256),
    value: text(1024).default('{signature}'),
    signed: z.string().refine(storable, UNSTORABLE),
    algorithm: z.string().trim().toLowerCase().pipe(z.enum(SIGNATURE_ALGORITHMS)).default('sha256'),
    encoding: z.string().trim().toLowerCase().pipe(z.enum(SIGNATURE_ENCODINGS)).default('hex'),
    headers: z.record(z.string(), text(1024)).default({}),
  })
  .superRefine((custom, context) => {
    const problem = customSignatureProblem(custom);
    if (problem) context.addIssue({ code: 'custom', path: [problem.field], message: problem.message });
  });

const retrySchedule = text(512)
  .refine((typed) => !typed || parseSchedule(typed), SCHEDULE_RULE)
  .transform((typed) => splitList(typed.toLowerCase()).join(',') || null);

/** A query as an object or as JSON text. It is kept as text; blank means no filter. */
export const payloadFilter = z
  .union([z.string(), z.record(z.string(), z.unknown())], 'Expected a JSON object, such as {"currency": "eur"}.')
  .transform((given, context) => {
    try {
      const source = typeof given === 'string' ? given.trim() : JSON.stringify(given);
      if (!storable(source)) throw new Error(UNSTORABLE);
      if (source) compileFilter(source);
      return source || null;
    } catch (error) {
      context.addIssue((error instanceof SyntaxError ? 'This is not JSON: ' : '') + (error as Error).message);
      return z.NEVER;
    }
  });

const basicAuth = z.strictObject({
  username: text(512).refine((name) => !name.includes(':'), 'A user name cannot contain a colon.'),
  // Not trimmed: spaces can be part of a password.
  password: z.string().max(2048, 'Use at most 2048 characters.').refine(storable, UNSTORABLE),
});

export const suppliedSecret = text(1024).min(1, 'The secret is empty. Leave it out to have one generated.');

/** Null clears a setting, or returns it to the install's default. */
export const endpointFields = z
  .strictObject({
    url,
    description: text(1024),
    uid: uid('ep').nullable(),
    metadata,
    disabled: z.boolean(),
    paused: z.boolean(),
    eventTypes: selection(eventTypePattern, 1000),
    channels: selection(label, 100),
    payloadFilter: payloadFilter.nullable(),
    secret: suppliedSecret.nullable(),
    headers: headers.nullable(),
    /** The same as credentials in the URL, without the need to percent-encode them. */
    basicAuth: basicAuth.transform((auth) => (auth.username || auth.password ? auth : null)).nullable(),
    signatureScheme: z.string().trim().toLowerCase().pipe(z.enum(SIGNATURE_SCHEMES)),
    customSignature: customSignature.nullable(),
    contentType: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['json', 'form'])),
    retrySchedule: retrySchedule.nullable(),
    timeoutSeconds: z.int(TIMEOUT_RULE).min(1, TIMEOUT_RULE).max(120, TIMEOUT_RULE).nullable(),
    throttleRate: throttleRate.nullable(),
    ordered: z.boolean(),
  })
  .partial();

export type EndpointFields = z.output<typeof endpointFields>;
