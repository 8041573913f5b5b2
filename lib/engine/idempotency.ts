import { hash } from 'node:crypto';
import type { Actor } from '@/lib/access/actor';
import { sql } from '@/lib/db/client';
import { HookwellError } from '@/lib/errors';

/** How long a repeat gets the first answer. */
export const KEY_LIFETIME = sql`interval '24 hours'`;

/** The first 128 bits of a SHA-256, in hex. */
export const fingerprint = (data: string | Uint8Array) => hash('sha256', data).slice(0, 32);

export const idempotencyKey = (actor: Actor, method: string, path: string, key: string) =>
  fingerprint(`${actor.id}\n${method}\n${path.replace(/\/$/, '')}\n${key}`);

export const keyReused = () =>
  new HookwellError('conflict', 'This idempotency-key was used in the last 24 hours with another body.');
