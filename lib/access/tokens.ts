import { batcher } from '@/lib/batcher';
import { config } from '@/lib/config';
import { type ApiKeyScope, db, queryAlone, sql } from '@/lib/db/client';
import { hashToken } from '@/lib/encryption';
import { once } from '@/lib/once';
import type { Actor } from './actor';
import type { Capability } from './permissions';

export const API_KEY_PREFIX = 'hwk_';
export const PORTAL_TOKEN_PREFIX = 'hwp_';

const OPERATOR: Actor = { kind: 'apiKey', id: 'API_KEY', label: 'API_KEY setting', scope: 'full' };
const operatorHash = once('operatorHash', () => config().API_KEY && hashToken(config().API_KEY!));

/** Keys are never cached, so that revoking is immediate. Requests that arrive together share the lookup instead. */
const findApiKey = batcher<string, Actor | null>({
  async run(hashes) {
    const keys = await queryAlone<{ id: string; name: string; scope: ApiKeyScope; hash: string; idle: boolean }>(sql`
      select id, name, scope, token_hash as hash, coalesce(last_used_at < now() - interval '1 minute', true) as idle
      from hookwell.api_key where token_hash = any(${[...new Set(hashes)]}) and revoked_at is null`);
    for (const { id } of keys.filter((key) => key.idle)) {
      await queryAlone(sql`update hookwell.api_key set last_used_at = now() where id = ${id}`);
    }
    const actors = new Map<string, Actor>(
      keys.map(({ id, name, scope, hash }) => [hash, { kind: 'apiKey', id, label: name, scope }]),
    );
    return hashes.map((hash) => actors.get(hash) ?? null);
  },
});

async function findPortalToken(tokenHash: string): Promise<Actor | null> {
  const token = await db().portalToken.findFirst({
    where: { tokenHash, expiresAt: { gt: new Date() }, subscriber: { deletedAt: null } },
  });
  if (!token) return null;
  const { id, subscriberId, sessionId, capabilities } = token;
  const label = sessionId ? `Portal link (${sessionId})` : 'Portal link';
  return { kind: 'portal', id, label, subscriberId, capabilities: capabilities as Capability[] };
}

/** The actor behind an API key or a portal token; null if it is unknown, revoked or expired. */
export async function actorOfToken(token: string): Promise<Actor | null> {
  const hash = hashToken(token);
  if (hash === operatorHash()) return OPERATOR;
  if (token.startsWith(API_KEY_PREFIX)) return findApiKey(hash);
  return token.startsWith(PORTAL_TOKEN_PREFIX) ? findPortalToken(hash) : null;
}
