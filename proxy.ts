import { NextResponse, type NextRequest } from 'next/server';
import { addressIn, isLinkAddress, readdress, subscriberAt } from '@/app/_lib/portal-address';
import { PAGE_HEADER } from '@/app/_lib/url';
import { config as settings } from '@/lib/config';

function contentSecurityPolicy(nonce: string, pathname: string) {
  const ancestors = pathname.startsWith('/portal/') ? settings().PORTAL_FRAME_ANCESTORS : [];
  // React's development build uses eval to rebuild server stack traces.
  const evaluate = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${evaluate}`,
    // Charts and menus are sized by style attributes, which no nonce can cover.
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${ancestors.join(' ') || "'none'"}`,
  ].join('; ');
}

/** Pages may link to a portal by its subscriber's id. A tab at a link's own address stays there when it follows those. */
function addressToKeep({ method, headers, nextUrl }: NextRequest) {
  const from = addressIn(URL.parse(headers.get('referer') ?? '')?.pathname ?? '');
  if (method !== 'GET' || !from || !isLinkAddress(from)) return undefined;
  return `${nextUrl.pathname}/`.startsWith(`/portal/${subscriberAt(from)}/`) ? from : undefined;
}

export function proxy(request: NextRequest) {
  const { pathname, search } = request.nextUrl;
  const address = addressToKeep(request);
  if (address) return NextResponse.redirect(new URL(readdress(pathname + search, address), request.url));

  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()), pathname);

  // Next finds the nonce for its scripts in the request's copy of the policy.
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  headers.set(PAGE_HEADER, pathname + search);
  // Next refuses an action whose Origin is not its Host, and many reverse proxies rewrite Host.
  const { APP_URL } = settings();
  if (headers.get('origin') === APP_URL) headers.set('x-forwarded-host', new URL(APP_URL).host);

  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  response.headers.set('referrer-policy', 'same-origin');
  response.headers.set('x-content-type-options', 'nosniff');
  return response;
}

// The proxy buffers and cuts request bodies, so the API stays out of it.
export const config = { matcher: '/((?!api/|ingest/|_next/static/).*)' };
