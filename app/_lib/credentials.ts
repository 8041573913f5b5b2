// Hookwell's server also loads this file, outside Next, to learn whose turn a request needs.
import { decode } from 'next-auth/jwt';
import type { Actor } from '@/lib/access/actor';
import { sees } from '@/lib/access/permissions';
import { actorOfSession } from '@/lib/access/sessions';
import { actorOfToken } from '@/lib/access/tokens';
import { config } from '@/lib/config';
import { deriveKey } from '@/lib/encryption';
import { addressIn, isLinkAddress, subscriberAt } from './portal-address';

export const isHttps = () => config().APP_URL.startsWith('https:');

export const authSecret = () => deriveKey('session cookie').toString('base64');

/** next-auth writes this cookie: a JWT that holds only the token of a stored session. */
export const sessionCookie = () => ({
  name: `${isHttps() ? '__Host-' : ''}hookwell.session`,
  options: { httpOnly: true, sameSite: 'lax', path: '/', secure: isHttps() } as const,
});

interface Cookies {
  get(name: string): { value: string } | undefined;
  getAll(): { name: string; value: string }[];
}

/** A portal link that was opened in this browser. Its cookie goes to every page, so that Sign out finds it from any. */
export interface OpenLink {
  address: string;
  token: string;
  framed: boolean;
}

export const linkCookie = ({ address, framed }: OpenLink) => `hookwell.${framed ? 'frame' : 'link'}.${address}`;

/** Oldest first. */
export const linksIn = (cookies: Cookies): OpenLink[] =>
  cookies.getAll().flatMap(({ name, value: token }) => {
    const [, kind, address] = /^hookwell\.(link|frame)\.(\w+)$/.exec(name) ?? [];
    return address && token ? { address, token, framed: kind === 'frame' } : [];
  });

/** Where the first release kept a link, which the browser sends to that subscriber's pages only. */
const EARLIER_LINK_COOKIE = 'hookwell.portal';

/** What counts on the page at `path`. */
export function credentialsIn(cookies: Cookies, path: string) {
  const address = addressIn(path) ?? '';
  const links = linksIn(cookies);
  // A mail or a bookmark names the subscriber, while the link that opens its portal may have an address of its own.
  const link =
    links.findLast((one) => one.address === address) ?? links.findLast((one) => subscriberAt(one.address) === address);
  return {
    portalToken: link?.token ?? cookies.get(EARLIER_LINK_COOKIE)?.value,
    linkAddress: link?.address,
    sessionJwt: cookies.get(sessionCookie().name)?.value,
    atLinkAddress: isLinkAddress(address),
  };
}

export async function sessionTokenOf(sessionJwt: string | undefined) {
  const jwt = await decode({ token: sessionJwt, secret: authSecret() }).catch(() => null);
  return jwt?.sub;
}

export async function personOf(sessionJwt: string | undefined) {
  const sessionToken = await sessionTokenOf(sessionJwt);
  return sessionToken ? actorOfSession(sessionToken) : null;
}

export async function actorOfLink(token: string | undefined) {
  const actor = token ? await actorOfToken(token) : null;
  return actor?.kind === 'portal' ? actor : null;
}

/** At its own address a live link goes first. At the subscriber's, it yields to a session that opens that portal. */
export async function actorOfCredentials(credentials: ReturnType<typeof credentialsIn>): Promise<Actor | null> {
  const link = await actorOfLink(credentials.portalToken);
  if (link && credentials.atLinkAddress) return link;
  const person = await personOf(credentials.sessionJwt);
  return link && !(person && sees(person, link.subscriberId)) ? link : person;
}
