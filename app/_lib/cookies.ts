import { cookies, headers } from 'next/headers';
import { credentialsIn, isHttps, linkCookie, linksIn, type OpenLink } from './credentials';
import { PAGE_HEADER } from './url';

export { authSecret, sessionCookie } from './credentials';

/** Every request carries them all, and a server refuses headers that grow too long. */
const MOST_LINKS = 20;

/** The path and query of the page that is shown, or whose action runs. */
export const currentPage = async () => (await headers()).get(PAGE_HEADER) ?? '/';

export const readCredentials = async () => credentialsIn(await cookies(), await currentPage());

export const readLinks = async () => linksIn(await cookies());

export async function forgetLinks(links: OpenLink[]) {
  for (const link of links) (await cookies()).delete({ name: linkCookie(link), ...optionsFor(link) });
}

/** Inside another site's frame, browsers keep only a partitioned cookie; it is then of no use under any other site. */
function optionsFor({ framed }: OpenLink) {
  const reach = framed
    ? ({ sameSite: 'none', secure: true, partitioned: true } as const)
    : ({ sameSite: 'lax', secure: isHttps() } as const);
  return { httpOnly: true, path: '/', ...reach };
}

/** Replaces the link that was open at the same address. */
export async function rememberLink(link: OpenLink) {
  const links = await readLinks();
  const kept = links.filter(({ address }) => address !== link.address).slice(1 - MOST_LINKS);
  await forgetLinks(links.filter((other) => !kept.includes(other) && linkCookie(other) !== linkCookie(link)));
  (await cookies()).set(linkCookie(link), link.token, optionsFor(link));
}
