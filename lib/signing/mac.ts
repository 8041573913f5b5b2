import { createHash, createHmac } from 'node:crypto';
import type { Scheme } from './schemes';
import { compileTemplate, type Fields } from './template';

/** The signed bytes, in three pieces so that an HMAC need not copy the body. */
export type Message = [before: string, body: Uint8Array, after: string];

export function compileMessage({ signed }: Scheme): (fields: Fields, body: Uint8Array) => Message {
  const [before, after] = signed.split('{body}').map(compileTemplate);
  return (fields, body) => [before!(fields), body, after!(fields)];
}

export function hmac({ algorithm, encoding }: Scheme, key: Uint8Array, [before, body, after]: Message): string {
  const mac = createHmac(algorithm, key);
  if (before) mac.update(before);
  mac.update(body);
  if (after) mac.update(after);
  return mac.digest(encoding);
}

/** What an Ed25519 `v1a` signature covers. */
export const v1aContent = ([before, body]: Message): Buffer => Buffer.concat([Buffer.from(before), body]);

/** What an Ed25519 `v2a` signature covers. The endpoint's id stops a replay to another endpoint with the same key. */
export const v2aContent = (endpointId: string, [before, body]: Message): Buffer =>
  createHash('sha256').update(`${endpointId}.${before}`).update(body).digest();
