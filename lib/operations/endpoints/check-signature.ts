import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { type EndpointRef, findEvent, reachEndpoint } from '@/lib/access/reach';
import type { Endpoint as EndpointRow } from '@/lib/db/client';
import { openCredentials } from '@/lib/engine/credentials';
import { parse } from '@/lib/errors';
import { reference } from '@/lib/operations/fields';
import { payloadText } from '@/lib/payload';
import { diagnose, MAX_PASTED_BODY_LENGTH, MAX_PASTED_HEADERS_LENGTH } from '@/lib/signing/diagnose';
import { parsePastedHeaders } from '@/lib/signing/pasted-headers';
import { signatureOf } from './present';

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

async function sentBody(actor: Actor, { subscriberId, contentType }: EndpointRow, headers: string) {
  const id = reference.safeParse(parsePastedHeaders(headers).get('webhook-id')).data;
  if (!id || contentType === 'form') return undefined;
  const event = await findEvent(actor, subscriberId, id);
  return event?.payload ? payloadText(event.payload) : undefined;
}

/** Its answer can confirm a guess at the secret, so it is for those who may see the secret anyway. */
export async function checkSignature(actor: Actor, ref: EndpointRef, input: z.input<typeof checkSignatureInput>) {
  const endpoint = await reachEndpoint(actor, 'revealSecrets', ref);
  const pasted = parse(checkSignatureInput, input);
  const { signatureScheme, customSignature } = signatureOf(endpoint);
  return diagnose({
    ...pasted,
    scheme: signatureScheme,
    custom: customSignature,
    endpointId: endpoint.id,
    url: endpoint.url,
    secrets: openCredentials(endpoint).secrets,
    sentBody: await sentBody(actor, endpoint, pasted.headers),
    now: Date.now(),
  });
}
