// Pages import this file, so it imports nothing from Node.

export const CAUSES = [
  'timeout',
  'dns',
  'dns_failed',
  'refused',
  'unreachable',
  'reset',
  'bad_response',
  'tls_expired',
  'tls_wrong_name',
  'tls_untrusted',
  'tls_handshake',
  'blocked',
  'plain_http',
  'redirect',
  'unauthorized',
  'not_found',
  'wrong_method',
  'gone',
  'too_large',
  'rate_limited',
  'rejected',
  'unavailable',
  'server_error',
  'proxy_unreachable',
  'proxy_refused',
  'internal',
] as const;

export type Cause = (typeof CAUSES)[number];

/** How far a request had come. It is the `detail` of a timeout. */
export type Stage = 'dns' | 'connect' | 'tls' | 'response';

export type Explanation = { what: string; advice: string };

const BY_STATUS: Record<number, Cause> = {
  401: 'unauthorized',
  403: 'unauthorized',
  404: 'not_found',
  405: 'wrong_method',
  410: 'gone',
  413: 'too_large',
  429: 'rate_limited',
  502: 'unavailable',
  503: 'unavailable',
  504: 'unavailable',
};

const BY_CLASS: Record<number, Cause> = { 3: 'redirect', 4: 'rejected', 5: 'server_error' };

export function causeOfStatus(statusCode: number): Cause | null {
  if (statusCode >= 200 && statusCode < 300) return null;
  return BY_STATUS[statusCode] ?? BY_CLASS[Math.floor(statusCode / 100)] ?? 'bad_response';
}

const FIREWALL = 'Check that the server is up and that its firewall lets webhooks in.';

/** `what` is a sentence without its full stop: `explain` adds the status or the detail. */
const TEXTS: Record<Cause, Explanation & { label: string }> = {
  timeout: {
    label: 'Timed out',
    what: 'The endpoint did not answer in time',
    advice: 'Answer with a 2xx as soon as the event is stored, and do slow work afterwards.',
  },
  dns: {
    label: 'Host not found',
    what: 'The host name has no address in DNS',
    advice: 'Check the URL for a typo, and that the name has a public A or AAAA record.',
  },
  dns_failed: {
    label: 'DNS failure',
    what: 'The host name could not be looked up',
    advice: 'Check that the domain’s name servers answer and that its DNSSEC records are valid.',
  },
  refused: {
    label: 'Connection refused',
    what: 'The host refused the connection',
    advice: 'Check that the server is running and listens on the port in the URL.',
  },
  unreachable: { label: 'Host unreachable', what: 'The host could not be reached', advice: FIREWALL },
  reset: {
    label: 'Connection closed',
    what: 'The connection was closed before an answer came',
    advice: 'Look for a crash or restart in the server’s log, and check the limits of any load balancer before it.',
  },
  bad_response: {
    label: 'Invalid response',
    what: 'The answer was not a valid HTTP response',
    advice: 'Check that the URL’s scheme and port belong to a web server.',
  },
  tls_expired: {
    label: 'Certificate expired',
    what: 'The TLS certificate has expired or is not valid yet',
    advice: 'Renew the certificate, and reload the server so that it uses the new one.',
  },
  tls_wrong_name: {
    label: 'Certificate for another name',
    what: 'The TLS certificate does not cover the host name in the URL',
    advice: 'Add the name to the certificate, or change the URL to a name that it covers.',
  },
  tls_untrusted: {
    label: 'Certificate not trusted',
    what: 'The TLS certificate does not lead to a trusted authority',
    advice: 'Use a certificate from a public authority, and serve its intermediate certificates with it.',
  },
  tls_handshake: {
    label: 'TLS handshake failed',
    what: 'A secure connection could not be agreed',
    advice: 'Check that this port serves HTTPS with TLS 1.2 or newer, and does not require a client certificate.',
  },
  blocked: {
    label: 'Blocked address',
    what: 'Nothing was sent, because the host has a private or reserved address',
    advice: 'Use a public address, or have an admin add this range to ALLOWED_SUBNETS.',
  },
  plain_http: {
    label: 'Plain HTTP blocked',
    what: 'Nothing was sent, because it would travel unencrypted to a public address',
    advice: 'Change the URL to https://, or have an admin set ALLOW_HTTP.',
  },
  redirect: {
    label: 'Redirected',
    what: 'The endpoint answered with a redirect',
    advice: 'Redirects are not followed. Change the URL to the final address, or exempt this path from sign-in.',
  },
  unauthorized: {
    label: 'Not authorised',
    what: 'The endpoint refused the request as not authorised',
    advice:
      'Is the secret current? Verify the signature over the raw body, and check any credentials or firewall rule.',
  },
  not_found: {
    label: 'Not found',
    what: 'The server has nothing at this path',
    advice: 'Check the path in the URL, and that the route is deployed and accepts POST.',
  },
  wrong_method: {
    label: 'POST not allowed',
    what: 'The endpoint does not accept POST requests',
    advice: 'Make the route accept POST, or correct the path in the URL.',
  },
  gone: {
    label: 'Gone',
    what: 'The endpoint said that it is gone for good',
    advice: 'This answer disables an endpoint. If it was a mistake, fix the route, enable the endpoint and recover.',
  },
  too_large: {
    label: 'Payload too large',
    what: 'The endpoint refused the payload as too large',
    advice: 'Raise the request size limit to 1 MiB or more, in the application and in any proxy before it.',
  },
  rate_limited: {
    label: 'Rate limited',
    what: 'The endpoint asked for fewer requests',
    advice: 'Raise its rate limit, or throttle this endpoint to a rate that it can take.',
  },
  rejected: {
    label: 'Request rejected',
    what: 'The endpoint rejected the request',
    advice: 'Read the response for the reason. Check signature verification, and answer 2xx to event types you ignore.',
  },
  unavailable: {
    label: 'Unavailable',
    what: 'The application behind the endpoint is down or overloaded',
    advice: 'Check that it is running and that its load balancer or proxy can reach it.',
  },
  server_error: {
    label: 'Server error',
    what: 'The endpoint failed while handling the request',
    advice: 'Look for an error in the application’s log at the time of this attempt.',
  },
  proxy_unreachable: {
    label: 'Proxy unreachable',
    what: 'The sender could not reach its own outbound proxy',
    advice: 'The endpoint is not at fault. An admin should check the proxy named in OUTBOUND_PROXY.',
  },
  proxy_refused: {
    label: 'Proxy refused',
    what: 'The sender’s outbound proxy refused to connect',
    advice: 'An admin should check the credentials in OUTBOUND_PROXY, and that the proxy allows CONNECT to this port.',
  },
  internal: {
    label: 'Sender error',
    what: 'The request failed on the sender’s side',
    advice: 'The endpoint is not at fault. Resend the delivery, and tell an admin if it happens again.',
  },
};

const EARLY_TIMEOUTS = new Map<string | null, Explanation>([
  ['dns', { what: 'Looking up the host name took too long.', advice: TEXTS.dns_failed.advice }],
  ['connect', { what: 'The host did not accept the connection in time.', advice: FIREWALL }],
  ['tls', { what: 'The TLS handshake did not finish in time.', advice: TEXTS.tls_handshake.advice }],
]);

export const causeLabel = (cause: Cause) => TEXTS[cause].label;

/** A blocked attempt's detail is an address in the publisher's own network, which no subscriber may learn. */
export const shownDetail = (cause: Cause | null, detail: string | null = null) => (cause === 'blocked' ? null : detail);

/** What went wrong in one sentence, and what to try. `detail` comes from the receiver, so show both as plain text. */
export function explain(attempt: { cause: Cause; statusCode?: number | null; detail?: string | null }): Explanation {
  const { cause, statusCode } = attempt;
  const detail = shownDetail(cause, attempt.detail);
  const { what, advice } = TEXTS[cause];
  if (cause === 'timeout') return EARLY_TIMEOUTS.get(detail) ?? { what: `${what}.`, advice };
  const target = cause === 'redirect' && detail ? ` to ${detail}` : '';
  const evidence = statusCode ? `HTTP ${statusCode}` : detail;
  return { what: `${what}${target}${evidence ? ` (${evidence})` : ''}.`, advice };
}
