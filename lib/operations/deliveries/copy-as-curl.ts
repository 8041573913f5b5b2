import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { headerLines, signedRequest } from '@/lib/engine/request';
import { currentSettings } from '@/lib/engine/settings';
import { notFound } from '@/lib/errors';
import { type DeliveryRef, reachDelivery, refuseWithdrawn } from './reach-delivery';

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** For `printf %b`. Only printable ASCII survives every clipboard and terminal, so other bytes are written in octal. */
const escapeBytes = (body: Uint8Array | string) =>
  Buffer.from(body)
    .toString('latin1')
    .replace(/[^ -[\]-~]/g, (byte) =>
      byte === '\\' ? '\\\\' : `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
    );

/**
 * A POSIX shell command that makes this delivery's request, signed now and without stored credentials.
 * Whoever holds it can make that request, so it takes the permission to resend.
 */
export async function copyAsCurl(actor: Actor, ref: DeliveryRef) {
  const reached = await reachDelivery(actor, 'resend', ref);
  refuseWithdrawn(reached);
  const { subscriberId, endpointId, eventId } = reached.delivery;
  const endpoint = (await currentSettings(subscriberId)).endpoints.get(endpointId);
  if (!endpoint) throw notFound('Endpoint');
  const { url, headers, body } = signedRequest(endpoint, { ...reached.event, payload: reached.event.payload! });
  await audit(actor, 'delivery.copied', { subscriberId, targetId: eventId, detail: { endpointId } });
  // The body comes through a pipe from a shell built-in, which has no limit on an argument's length.
  return [
    `printf %b ${quote(escapeBytes(body))} |\ncurl --include --globoff ${quote(String(url))}`,
    ...headerLines(headers).map((line) => `--header ${quote(line)}`),
    '--data-binary @-',
  ].join(' \\\n  ');
}
