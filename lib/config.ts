import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { parseDuration, parseSchedule, SCHEDULE_RULE, splitList } from '@/lib/duration';
import { parse } from '@/lib/errors';
import { once } from '@/lib/once';
import { SIGNATURE_SCHEMES } from '@/lib/signing/schemes';
import { readUtf8 } from '@/lib/utf8';

const word = <const Words extends readonly string[]>(words: Words) => z.string().toLowerCase().pipe(z.enum(words));
const list = z.string().transform(splitList);
const whole = (min: number, max: number) =>
  z.coerce.number(`Expected a whole number from ${min} to ${max}.`).int().min(min).max(max);
const url = (protocol: RegExp, example: string) => z.url({ protocol, error: `Expected a URL such as ${example}.` });
const secret = (length: number) =>
  z.string().min(length, `Expected at least ${length} characters. \`openssl rand -base64 32\` makes a good one.`);

const duration = z
  .string()
  .transform(parseDuration)
  .pipe(z.number('Expected a duration such as 500ms, 30s, 2m or 5d.'));

const toSubnets = (entry: string) => {
  if (entry.toLowerCase() === 'loopback') return ['127.0.0.0/8', '::1/128'];
  return /^[\d.]+$|^[\da-f:]+$/i.test(entry) ? `${entry}/${entry.includes(':') ? 128 : 32}` : entry;
};
const isSubnet = (text: string) => ipaddr.IPv4.isValidCIDRFourPartDecimal(text) || ipaddr.IPv6.isValidCIDR(text);
const subnets = list
  .transform((entries) => entries.flatMap(toSubnets))
  .refine((entries) => entries.every(isSubnet), 'Expected CIDR ranges such as 10.0.0.0/8, or the word loopback.');

const origins = z
  .string()
  .transform((text) => splitList(text.replace(/\s+/g, ',')).map((origin) => origin.replace(/\/$/, '')))
  .refine(
    (entries) => entries.every((entry) => /^https?:\/\/(\*\.)?[\w.-]+(:\d+)?$/i.test(entry)),
    'Expected origins such as https://app.example.com.',
  );

const settings = z.object({
  PORT: whole(1, 65535).default(3000),
  HOST: z.string().default('127.0.0.1'),
  APP_URL: url(/^https?$/, 'https://hooks.example.com')
    .refine((text) => (URL.parse(text)?.pathname ?? '/') === '/', 'Hookwell needs a host of its own, without a path.')
    .optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Expected a URL such as postgresql://user:password@host/database.')
    .optional(),
  DATABASE_POOL_SIZE: whole(2, 1000).default(10),
  TRUSTED_PROXIES: subnets.default([]),
  DATA_DIR: z.string().default('.hookwell'),
  SECRET_KEY: secret(32).optional(),
  OLD_SECRET_KEYS: list.default([]),
  API_KEY: secret(16).optional(),
  ADMIN_EMAIL: z.string().toLowerCase().pipe(z.email()).optional(),
  ADMIN_PASSWORD: z.string().optional(),
  CRON_SECRET: secret(16).optional(),
  WORKER: word(['on', 'off']).default('on'),
  RETRY_SCHEDULE: z
    .string()
    .transform(parseSchedule)
    .pipe(z.array(z.number(), SCHEDULE_RULE))
    .prefault('5s,30s,2m,10m,1h,3h,8h,12h'),
  REQUEST_TIMEOUT: duration.refine((ms) => ms > 0 && ms <= 120_000, 'Expected 1ms to 2m.').prefault('15s'),
  ALLOWED_SUBNETS: subnets.default([]),
  ALLOW_HTTP: z.stringbool().default(false),
  OUTBOUND_PROXY: url(/^http$/, 'http://proxy.internal:3128').optional(),
  SIGNATURE_SCHEME: word(SIGNATURE_SCHEMES.filter((scheme) => scheme !== 'custom')).default('standard'),
  PORTAL_FRAME_ANCESTORS: origins.default([]),
  SMTP_URL: url(/^smtps?$/, 'smtp://user:password@mail.example.com:587').optional(),
  MAIL_FROM: z.string().includes('@', 'Expected an address such as Acme <hooks@example.com>.').optional(),
  ALERT_DELAY: duration.prefault('1m'),
  DISABLE_AFTER: duration.prefault('5d'),
  RETENTION: duration.refine((ms) => ms >= 1000, 'Expected at least 1s.').prefault('30d'),
  OIDC_ISSUER: url(/^https?$/, 'https://login.example.com').optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  LOG_LEVEL: word(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

type Name = keyof typeof settings.shape;

const REQUIRED_WITH: Partial<Record<Name, Name[]>> = {
  DATABASE_URL: ['SECRET_KEY'],
  SMTP_URL: ['APP_URL', 'MAIL_FROM'],
  ADMIN_EMAIL: ['ADMIN_PASSWORD'],
  ADMIN_PASSWORD: ['ADMIN_EMAIL'],
  OIDC_ISSUER: ['OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET'],
};

const schema = settings
  .superRefine((values, context) => {
    for (const [name, needs] of Object.entries(REQUIRED_WITH)) {
      for (const need of values[name as Name] ? needs : []) {
        if (!values[need]) context.addIssue({ code: 'custom', path: [need], message: `Required with ${name}.` });
      }
    }
  })
  .transform((values) => ({
    ...values,
    DATA_DIR: resolve(/* turbopackIgnore: true */ values.DATA_DIR),
    APP_URL: new URL(values.APP_URL ?? localUrl(values)).origin,
  }));

/** The address at which this machine reaches the server. */
export function localUrl({ HOST, PORT }: { HOST: string; PORT: number }) {
  const host = ['0.0.0.0', '::'].includes(HOST) ? '127.0.0.1' : HOST;
  return `http://${host.includes(':') ? `[${host}]` : host}:${PORT}`;
}

export const SETTING_NAMES = Object.keys(settings.shape);

export type Config = z.output<typeof schema>;

/** A blank setting counts as unset. Throws an error that names each bad one. */
export function readConfig(env: Record<string, string | undefined>): Config {
  return parse(schema, Object.fromEntries(SETTING_NAMES.map((name) => [name, env[name]?.trim() || undefined])));
}

const readEnvFile = () =>
  existsSync('.env') ? parseEnv(readUtf8(readFileSync('.env'), resolve(/* turbopackIgnore: true */ '.env'))) : {};

/** The settings, with durations in milliseconds. The environment wins over `.env`. */
export const config = once('config', () => readConfig({ ...readEnvFile(), ...process.env }));
