import { payloadText } from '@/lib/payload';
import { VERSION } from '@/lib/version';
import type { EndpointSettings } from './endpoint-settings';
import type { Sendable } from './job';

const USER_AGENT = `Hookwell/${VERSION}`;

/** The request for an event, signed now, without the endpoint's stored credentials. */
export function signedRequest(endpoint: EndpointSettings, event: Sendable, newestOnly = false) {
  // A raw payload comes with a content type of its own, and is never wrapped.
  const wrap = endpoint.form && event.contentType === null;
  const type = wrap ? 'application/x-www-form-urlencoded' : (event.contentType ?? 'application/json');
  const body = wrap ? Buffer.from(String(new URLSearchParams({ payload: payloadText(event.payload) }))) : event.payload;
  const { url, headers } = endpoint.secrets().sign({
    id: event.id,
    eventType: event.eventType,
    eventId: event.uid,
    url: endpoint.url,
    body,
    form: type.startsWith('application/x-www-form-urlencoded'),
    now: Date.now(),
    newestOnly,
  });
  headers.push('content-type', type, 'user-agent', USER_AGENT);
  return { url, headers, body };
}

/** Each header as `name: value`. */
export function headerLines(headers: string[]) {
  const lines: string[] = [];
  for (let at = 0; at < headers.length; at += 2) lines.push(`${headers[at]}: ${headers[at + 1]}`);
  return lines;
}
