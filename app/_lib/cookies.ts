import { decode } from 'next-auth/jwt';
import { cookies } from 'next/headers';
import { config } from '@/lib/config';
import { deriveKey } from '@/lib/encryption';

const isHttps = () => config().APP_URL.startsWith('https:');

export const authSecret = () => deriveKey('session cookie').toString('base64');

/** next-auth writes this cookie: a JWT that holds only the token of a stored session. */
export const sessionCookie = () => ({
  name: `${isHttps() ? '__Host-' : ''}hookwell.session`,
  options: { httpOnly: true, sameSite: 'lax', path: '/', secure: isHttps() } as const,
});

export async function readSessionToken() {
  const token = (await cookies()).get(sessionCookie().name)?.value;
  const jwt = await decode({ token, secret: authSecret() }).catch(() => null);
  return jwt?.sub;
}

const PORTAL_COOKIE = 'hookwell.portal';

export const readPortalToken = async () => (await cookies()).get(PORTAL_COOKIE)?.value;

/**
 * The path keeps a link to its own subscriber's pages, so that it disturbs neither another link nor a session.
 * Inside another site's frame, browsers keep only a partitioned cookie; it is then of no use under any other site.
 */
export async function writePortalToken(token: string, subscriberId: string, framed: boolean) {
  (await cookies()).set(PORTAL_COOKIE, token, {
    httpOnly: true,
    path: `/portal/${subscriberId}`,
    ...(framed ? { sameSite: 'none', secure: true, partitioned: true } : { sameSite: 'lax', secure: isHttps() }),
  });
}
