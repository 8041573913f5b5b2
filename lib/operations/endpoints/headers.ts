import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { parse } from '@/lib/errors';
import { changeEndpoint } from './change';
import { getEndpoint } from './get-endpoint';
import { presentEndpoint } from './present';
import { updateEndpoint } from './update-endpoint';

/** Any header may hold a credential, so every value is masked. */
export async function getHeaders(actor: Actor, ref: EndpointRef) {
  const { headers } = await getEndpoint(actor, ref);
  return { headers, sensitive: Object.keys(headers) };
}

export const setHeadersInput = z.strictObject({ headers: z.record(z.string(), z.string()) });

export async function setHeaders(actor: Actor, ref: EndpointRef, input: z.input<typeof setHeadersInput>) {
  await updateEndpoint(actor, ref, parse(setHeadersInput, input));
}

/** A null value removes its header, as a name in `deleteHeaders` does. */
export const patchHeadersInput = z.strictObject({
  headers: z.record(z.string(), z.string().nullable()).default({}),
  deleteHeaders: z.array(z.string()).nullish(),
});

export function patchHeaders(actor: Actor, ref: EndpointRef, input: z.input<typeof patchHeadersInput>) {
  return changeEndpoint(actor, 'manageEndpoints', ref, async (endpoint) => {
    const { headers, deleteHeaders } = parse(patchHeadersInput, input);
    const named = new Set([...Object.keys(headers), ...(deleteHeaders ?? [])].map((name) => name.trim().toLowerCase()));
    const kept = Object.entries(presentEndpoint(endpoint).headers).filter(([name]) => !named.has(name));
    const given = Object.entries(headers).filter((entry): entry is [string, string] => entry[1] !== null);
    await updateEndpoint(actor, ref, { headers: Object.fromEntries([...kept, ...given]) });
  });
}
