import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, findEvent, reachEndpoint } from '@/lib/access/reach';
import { db, type Endpoint as EndpointRow } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { timeOfId } from '@/lib/ids';
import { reference } from '@/lib/operations/fields';
import { payloadText } from '@/lib/payload';
import { diagnose, MAX_PASTED_BODY_LENGTH, MAX_PASTED_HEADERS_LENGTH } from '@/lib/signing/diagnose';
import { parsePastedHeaders } from '@/lib/signing/pasted-headers';
import { readSigningHistory, signingOf } from './signing-history';

export const checkSignatureInput = z.strictObject({
  headers: z
    .string()
    .trim()
    .min(1, 'Paste the headers that arrived.')
    .max(MAX_PASTED_HEADERS_LENGTH, 'Paste at most 32 KiB of headers.'),
  body: z.string().min(1, 'Paste the body that arrived.').max(MAX_PASTED_BODY_LENGTH, 'Paste at most 4 MiB.'),
  receiverSecret: z.string().max(2048).optional(),
  computedSignature: z.string().max(2048).optional(),
});

/** What the log knows of the pasted request: its event's body, and the attempt that had these very headers. */
async function fromLog(actor: Actor, { id: endpointId, subscriberId, contentType }: EndpointRow, text: string) {
  const pasted = parsePastedHeaders(text);
  const id = reference.safeParse(pasted.get('webhook-id')).data;
  const event = id && (await findEvent(actor, subscriberId, id));
  if (!event) return {};
  const attempts = await db().attempt.findMany({
    where: { eventId: event.id, endpointId },
    select: { id: true, requestHeaders: true },
    orderBy: { id: 'desc' },
    take: 100,
  });
  const isPasted = (headers: Map<string, string>) =>
    ['id', 'timestamp', 'signature'].every((name) => headers.get(`webhook-${name}`) === pasted.get(`webhook-${name}`));
  return {
    sentBody: event.payload && contentType !== 'form' ? payloadText(event.payload) : undefined,
    sent: attempts
      .map(({ id, requestHeaders }) => ({ at: timeOfId(id).getTime(), headers: parsePastedHeaders(requestHeaders) }))
      .find(({ headers }) => isPasted(headers)),
  };
}

/** Its answer can confirm a guess at the secret, so it is for those who may see the secret anyway. */
export async function checkSignature(actor: Actor, ref: EndpointRef, input: z.input<typeof checkSignatureInput>) {
  const endpoint = await reachEndpoint(actor, 'revealSecrets', ref);
  const pasted = parse(checkSignatureInput, input);
  return diagnose({
    ...pasted,
    ...signingOf(endpoint),
    ...(await fromLog(actor, endpoint, pasted.headers)),
    endpointId: endpoint.id,
    url: endpoint.url,
    history: await readSigningHistory(endpoint.id),
    now: Date.now(),
  });
}
