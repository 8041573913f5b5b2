// Hookwell's server also loads this file, outside Next, to learn whose turn a request needs.
import { decode } from 'next-auth/jwt';
import type { Actor } from '@/lib/access/actor';
import { actorOfSession } from '@/lib/access/sessions';
import { actorOfToken } from '@/lib/access/tokens';
import { config } from '@/lib/config';
import { deriveKey } from '@/lib/encryption';

export const isHttps = () => config().APP_URL.startsWith('https:');

export const authSecret = () => deriveKey('session cookie').toString('base64');

/** next-auth writes this cookie: a JWT that holds only the token of a stored session. */
export const sessionCookie = () => ({
  name: `${isHttps() ? '__Host-' : ''}hookwell.session`,
  options: { httpOnly: true, sameSite: 'lax', path: '/', secure: isHttps() } as const,
});

export const PORTAL_COOKIE = 'hookwell.portal';

export const credentialsIn = (cookies: { get(name: string): { value: string } | undefined }) => ({
  portalToken: cookies.get(PORTAL_COOKIE)?.value,
  sessionJwt: cookies.get(sessionCookie().name)?.value,
});

export async function sessionTokenOf(sessionJwt: string | undefined) {
  const jwt = await decode({ token: sessionJwt, secret: authSecret() }).catch(() => null);
  return jwt?.sub;
}

/** On its subscriber's pages, a live portal link goes before a session. */
export async function actorOfCredentials({
  portalToken,
  sessionJwt,
}: ReturnType<typeof credentialsIn>): Promise<Actor | null> {
  const link = portalToken ? await actorOfToken(portalToken) : null;
  if (link?.kind === 'portal') return link;
  const sessionToken = await sessionTokenOf(sessionJwt);
  return sessionToken ? actorOfSession(sessionToken) : null;
}
