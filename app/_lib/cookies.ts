import { cookies } from 'next/headers';
import { credentialsIn, isHttps, PORTAL_COOKIE, sessionTokenOf } from './credentials';

export { authSecret, sessionCookie } from './credentials';

export const readCredentials = async () => credentialsIn(await cookies());

export const readSessionToken = async () => sessionTokenOf((await readCredentials()).sessionJwt);

export const readPortalToken = async () => (await readCredentials()).portalToken;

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
