'use server';

import { act } from '@/app/_lib/act';
import type { EndpointRef } from '@/lib/access/reach';
import { updateEndpoint } from '@/lib/operations/endpoints/update-endpoint';

export async function setEndpointDisabled(ref: EndpointRef, disabled: boolean) {
  return act((actor) => updateEndpoint(actor, ref, { disabled }), {
    success: disabled ? 'Endpoint disabled' : 'Endpoint enabled',
  });
}
