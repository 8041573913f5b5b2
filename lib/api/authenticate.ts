import type { Actor } from '@/lib/access/actor';
import { actorOfToken } from '@/lib/access/tokens';
import { HookwellError } from '@/lib/errors';

export async function authenticate(authorization: string | null | undefined): Promise<Actor> {
  const token = /^\s*bearer\s+(\S.*)$/i.exec(authorization ?? '')?.[1]?.trim();
  if (!token) throw new HookwellError('unauthorized', 'Send an API key in the header "Authorization: Bearer <key>".');
  const actor = await actorOfToken(token);
  if (!actor) throw new HookwellError('unauthorized', 'This API key or portal token is unknown, revoked or expired.');
  return actor;
}
