import { z } from 'zod';
import { type Credentials, MASK } from '@/lib/engine/credentials';
import { invalid } from '@/lib/errors';
import { headerNameProblem, SCHEMES, signatureHeaderNames } from '@/lib/signing/schemes';
import type { Signature } from './secret-rules';

const MAX_HEADERS = 32;
// Receivers commonly refuse more than 16 KiB of headers, the signatures included.
const MAX_LENGTH = 8192;

function valueProblem(name: string, value: string) {
  if (!value) return `${name} has no value.`;
  if (!/^[\t -~]+$/.test(value)) {
    return `The value of ${name} is invalid: use only printable ASCII characters, on one line.`;
  }
}

/** Gives them by lower-case name. A message never repeats a value. */
export const headers = z.record(z.string(), z.string()).transform((given, context) => {
  const clean = new Map<string, string>();
  for (const [typedName, typedValue] of Object.entries(given)) {
    const [name, value] = [typedName.trim(), typedValue.trim()];
    const repeated = clean.has(name.toLowerCase()) ? `${name} is set twice.` : undefined;
    const problem = headerNameProblem(name) ?? repeated ?? valueProblem(name, value);
    if (problem) {
      context.addIssue(problem);
      return z.NEVER;
    }
    clean.set(name.toLowerCase(), value);
  }
  return Object.fromEntries(clean);
});

/** A masked value stands for the stored one, so that what was read can be saved back. */
export function unmaskHeaders(given: Record<string, string>, stored: Record<string, string>) {
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => {
      if (value !== MASK) return [name, value];
      if (!Object.hasOwn(stored, name)) throw invalid('headers', `Enter the real value of ${name}.`);
      return [name, stored[name]!];
    }),
  );
}

/** Refuses a request that would be too large, or in which two settings claim one header. */
export function checkHeaders({ headers, basicAuth }: Omit<Credentials, 'secrets'>, signature: Signature) {
  const names = Object.keys(headers);
  if (names.length > MAX_HEADERS) throw invalid('headers', `Use at most ${MAX_HEADERS} headers.`);
  if (Object.entries(headers).flat().join('').length > MAX_LENGTH) {
    throw invalid('headers', `Names and values together can have at most ${MAX_LENGTH} characters.`);
  }
  const signed = signatureHeaderNames(signature.signatureScheme, signature.customSignature);
  const taken = names.find((name) => signed.includes(name));
  if (taken) {
    const { label } = SCHEMES[signature.signatureScheme];
    throw invalid('headers', `${taken} is reserved by the ${label} signature scheme. Remove the custom header.`);
  }
  if (basicAuth && [...names, ...signed].includes('authorization')) {
    throw invalid('headers', 'The Authorization header and Basic auth in the URL cannot both be used. Remove one.');
  }
}
