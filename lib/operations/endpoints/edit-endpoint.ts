import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { type Edit, mergeEdit, stampsOf } from '../edit';
import { changeEndpoint } from './change';
import { type Endpoint, presentEndpoint, settingsOf } from './present';
import { updateEndpoint, type updateEndpointInput } from './update-endpoint';

export const endpointStamps = (endpoint: Endpoint) => stampsOf(settingsOf(endpoint), endpoint.secretStamps);

/** Saves what was changed in a form. */
export function editEndpoint(actor: Actor, ref: EndpointRef, edit: Edit<z.input<typeof updateEndpointInput>>) {
  return changeEndpoint(actor, 'manageEndpoints', ref, (row) => {
    const endpoint = presentEndpoint(row);
    const stored = settingsOf(endpoint);
    const input = mergeEdit(edit, stored, endpoint.secretStamps);
    // A URL by itself would remove Basic auth, which the API reads as part of it.
    return updateEndpoint(actor, ref, input.url === undefined ? input : { basicAuth: stored.basicAuth, ...input });
  });
}
