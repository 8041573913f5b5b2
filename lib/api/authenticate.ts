import type { Actor } from '@/lib/access/actor';
import { actorOfToken, PORTAL_TOKEN_PREFIX } from '@/lib/access/tokens';
import { callerOf } from '@/lib/access/turns';
import { HookwellError } from '@/lib/errors';

type Authorization = string | null | undefined;

const tokenOf = (authorization: Authorization) => /^\s*bearer\s+(\S.*)$/i.exec(authorization ?? '')?.[1]?.trim();

export async function authenticate(authorization: Authorization): Promise<Actor> {
  const token = tokenOf(authorization);
  if (!token) throw new HookwellError('unauthorized', 'Send an API key in the header "Authorization: Bearer <key>".');
  const actor = await actorOfToken(token);
  if (!actor) throw new HookwellError('unauthorized', 'This API key or portal token is unknown, revoked or expired.');
  return actor;
}

/** Who must wait for a turn, if this is a portal token. */
export function portalCaller(authorization: Authorization) {
  const token = tokenOf(authorization);
  return token?.startsWith(PORTAL_TOKEN_PREFIX) ? callerOf(token, () => actorOfToken(token)) : undefined;
}
