import { z } from 'zod';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { createEndpoint, createEndpointInput } from '@/lib/operations/endpoints/create-endpoint';
import { deleteEndpoint } from '@/lib/operations/endpoints/delete-endpoint';
import { getEndpoint } from '@/lib/operations/endpoints/get-endpoint';
import {
  getHeaders,
  patchHeaders,
  patchHeadersInput,
  setHeaders,
  setHeadersInput,
} from '@/lib/operations/endpoints/headers';
import { listEndpoints } from '@/lib/operations/endpoints/list-endpoints';
import { revealSecret } from '@/lib/operations/endpoints/reveal-secret';
import { revokeOldSecrets } from '@/lib/operations/endpoints/revoke-old-secrets';
import { rotateSecret, rotateSecretInput } from '@/lib/operations/endpoints/rotate-secret';
import { updateEndpoint, updateEndpointInput } from '@/lib/operations/endpoints/update-endpoint';
import { upsertEndpoint } from '@/lib/operations/endpoints/upsert-endpoint';
import { route } from '../route';
import { listed, listOf, pageQuery, textMap } from '../wire';
import { endpointAnswer as answer, onWire, presentEndpoint, withNewerNames } from './endpoint-wire';

const secretAnswer = z.object({ key: z.string().describe('For `ed25519`, the public key.') }).meta({ title: 'Secret' });

/** The same calls serve a subscriber's endpoints and, with no subscriber in the path, the operational ones. */
function routesUnder(base: '/app/{app}' | '/operational-webhook', group: string) {
  const owner = (params: unknown) => (params as { app?: string }).app ?? SYSTEM_SUBSCRIBER_ID;
  const ref = (params: { endpoint: string }) => ({ subscriber: owner(params), endpoint: params.endpoint });
  const one = `${base}/endpoint/{endpoint}` as const;
  return [
    route({
      method: 'GET',
      path: `${base}/endpoint`,
      name: `${group}.list`,
      summary: 'List endpoints',
      query: pageQuery,
      answer: listOf(answer),
      run: async ({ actor, params, query }) =>
        listed(await listEndpoints(actor, owner(params), query), presentEndpoint),
    }),
    route({
      method: 'POST',
      path: `${base}/endpoint`,
      name: `${group}.create`,
      summary: 'Create an endpoint',
      body: onWire(createEndpointInput),
      answer,
      statuses: [201],
      run: async ({ actor, params, body }) =>
        presentEndpoint(await createEndpoint(actor, owner(params), withNewerNames(body))),
    }),
    route({
      method: 'GET',
      path: one,
      name: `${group}.get`,
      summary: 'Get an endpoint',
      answer,
      run: async ({ actor, params }) => presentEndpoint(await getEndpoint(actor, ref(params))),
    }),
    route({
      method: 'PUT',
      path: one,
      name: `${group}.upsert`,
      summary: 'Create or replace an endpoint',
      description:
        'An unknown uid in the path creates one. `description`, `metadata`, `disabled`, `eventTypes`, `channels` and `throttleRate` are reset when left out; the other fields stay.',
      body: onWire(createEndpointInput),
      answer,
      statuses: [200, 201],
      async run({ actor, params, body, setStatus }) {
        const { endpoint, created } = await upsertEndpoint(actor, ref(params), withNewerNames(body));
        if (created) setStatus(201);
        return presentEndpoint(endpoint);
      },
    }),
    route({
      method: 'PATCH',
      path: one,
      name: `${group}.patch`,
      summary: 'Change an endpoint',
      description: 'Only the given fields change. Moving to another origin needs its credentials and headers again.',
      body: onWire(updateEndpointInput),
      answer,
      run: async ({ actor, params, body }) =>
        presentEndpoint(await updateEndpoint(actor, ref(params), withNewerNames(body))),
    }),
    route({
      method: 'DELETE',
      path: one,
      name: `${group}.delete`,
      summary: 'Delete an endpoint',
      description: 'Its waiting deliveries are skipped.',
      run: ({ actor, params }) => deleteEndpoint(actor, ref(params)),
    }),
    route({
      method: 'GET',
      path: `${one}/secret`,
      name: `${group}.getSecret`,
      summary: 'Get the secret',
      answer: secretAnswer,
      run: async ({ actor, params }) => ({ key: (await revealSecret(actor, ref(params))).key }),
    }),
    route({
      method: 'POST',
      path: `${one}/secret/rotate`,
      name: `${group}.rotateSecret`,
      summary: 'Rotate the secret',
      description: 'The old secret stays live for `gracePeriodSeconds`, 24 hours by default. 0 revokes all old ones.',
      body: rotateSecretInput,
      answer: secretAnswer,
      run: ({ actor, params, body }) => rotateSecret(actor, ref(params), body, { repeatable: true }),
    }),
    route({
      method: 'DELETE',
      path: `${one}/secret/old`,
      name: `${group}.revokeOldSecrets`,
      summary: 'Revoke old secrets',
      description: 'Ends every grace period now, and keeps the current secret.',
      run: ({ actor, params }) => revokeOldSecrets(actor, ref(params)),
    }),
    route({
      method: 'GET',
      path: `${one}/headers`,
      name: `${group}.getHeaders`,
      summary: 'Get the custom headers',
      answer: z.object({ headers: textMap, sensitive: z.array(z.string()).describe('Those whose values are masked.') }),
      run: ({ actor, params }) => getHeaders(actor, ref(params)),
    }),
    route({
      method: 'PUT',
      path: `${one}/headers`,
      name: `${group}.setHeaders`,
      summary: 'Replace the custom headers',
      body: setHeadersInput,
      run: ({ actor, params, body }) => setHeaders(actor, ref(params), body),
    }),
    route({
      method: 'PATCH',
      path: `${one}/headers`,
      name: `${group}.patchHeaders`,
      summary: 'Change some custom headers',
      body: patchHeadersInput,
      run: ({ actor, params, body }) => patchHeaders(actor, ref(params), body),
    }),
  ];
}

export const endpointRoutes = routesUnder('/app/{app}', 'endpoint');

export const operationalRoutes = routesUnder('/operational-webhook', 'operationalWebhook.endpoint');
