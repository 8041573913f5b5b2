import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

export const MIN_PASSWORD_LENGTH = 10;

export const newPassword = z
  .string()
  .trim()
  .min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters.`)
  .max(256, 'Use at most 256 characters.');

// One of OWASP's recommended settings: 32 MiB a hash. Each hash names its own, so that it can be raised.
const COST = [2 ** 15, 8, 3];

function derive(password: string, salt: string, [N, r, p]: number[]) {
  // The same password must match when another keyboard composes its accents, or a paste adds a space.
  const text = password.trim().normalize('NFKC');
  return new Promise<Buffer>((resolve, reject) =>
    scrypt(text, salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function hashPassword(password: string) {
  const salt = randomBytes(16).toString('base64');
  return ['scrypt', COST.join(','), salt, (await derive(password, salt, COST)).toString('base64')].join('$');
}

/** Takes as long without a hash as with one, so that the time does not tell which addresses have an account. */
export async function verifyPassword(password: string, hash: string | null | undefined) {
  const [, cost, salt = '', key] = hash?.split('$') ?? [];
  const derived = await derive(password, salt, cost?.split(',').map(Number) ?? COST);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64'));
}
