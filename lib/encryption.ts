import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { config } from '@/lib/config';
import { once } from '@/lib/once';

/** SECRET_KEY or, for the embedded database, the key generated beside it. */
export const secretKey = once('secretKey', () => {
  const { SECRET_KEY, DATA_DIR } = config();
  if (SECRET_KEY) return SECRET_KEY;
  const file = `${DATA_DIR}/secret-key`;
  if (!existsSync(/* turbopackIgnore: true */ file)) {
    mkdirSync(DATA_DIR, { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, randomBytes(32).toString('base64'), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(/* turbopackIgnore: true */ file, 'utf8').trim();
});

/** A key for one purpose, so that no two uses share one. */
export function deriveKey(purpose: string, from = secretKey()) {
  return Buffer.from(hkdfSync('sha256', from, '', `hookwell ${purpose}`, 32));
}

const keyOf = (text: string) => ({ id: deriveKey('key id', text).toString('hex', 0, 4), key: deriveKey('seal', text) });
const currentKey = once('currentKey', () => keyOf(secretKey()));
const allKeys = once('allKeys', () => [currentKey(), ...config().OLD_SECRET_KEYS.map(keyOf)]);

/** What every text sealed with the current key starts with. */
export const sealedPrefix = () => `${currentKey().id}:`;

/** AES-256-GCM, written as `<key id>:<base64 of nonce, text and tag>`. */
export function seal(text: string) {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', currentKey().key, nonce);
  const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
  return sealedPrefix() + Buffer.concat(parts).toString('base64');
}

export function unseal(sealed: string) {
  const [id, encoded = ''] = sealed.split(':');
  const known = allKeys().find((key) => key.id === id);
  if (!known) throw new Error('SECRET_KEY is not the key that encrypted this database, nor is any in OLD_SECRET_KEYS.');
  const bytes = Buffer.from(encoded, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', known.key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(-16));
  return Buffer.concat([decipher.update(bytes.subarray(12, -16)), decipher.final()]).toString();
}

export const newToken = (prefix = '') => prefix + randomBytes(30).toString('base64url');

/** Tokens are random, so a quick hash is enough to store them by. */
export const hashToken = (token: string) => hash('sha256', token);

export const sameToken = (a: string, b: string) =>
  timingSafeEqual(Buffer.from(hashToken(a)), Buffer.from(hashToken(b)));
