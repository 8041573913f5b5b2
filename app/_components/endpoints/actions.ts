'use server';

import { act } from '@/app/_lib/act';
import { actOnEdit } from '@/app/_lib/edit';
import { checked, text } from '@/app/_lib/form-data';
import type { Actor } from '@/lib/access/actor';
import type { EndpointRef } from '@/lib/access/reach';
import { checkSignature } from '@/lib/operations/endpoints/check-signature';
import { createEndpoint } from '@/lib/operations/endpoints/create-endpoint';
import { deleteEndpoint } from '@/lib/operations/endpoints/delete-endpoint';
import { editEndpoint } from '@/lib/operations/endpoints/edit-endpoint';
import { getEndpoint } from '@/lib/operations/endpoints/get-endpoint';
import { revealSecret } from '@/lib/operations/endpoints/reveal-secret';
import { revokeOldSecrets } from '@/lib/operations/endpoints/revoke-old-secrets';
import { rotateSecret } from '@/lib/operations/endpoints/rotate-secret';
import { sendTestEvent } from '@/lib/operations/endpoints/send-test-event';
import { tryPayloadFilter } from '@/lib/operations/endpoints/try-payload-filter';
import { updateEndpoint } from '@/lib/operations/endpoints/update-endpoint';
import { type Group, readGroups } from './read-form';

const reply = <Result>(result: Result) => result;

export async function add(subscriber: string, list: string, form: FormData) {
  const groups: Group[] = ['destination', 'selection', 'request', 'signature'];
  return act((actor) => createEndpoint(actor, subscriber, readGroups(form, groups)), {
    success: 'Endpoint added',
    redirect: ({ id }) => `${list}/${id}`,
  });
}

export async function save(ref: EndpointRef, groups: Group[], form: FormData) {
  const read = (values: FormData) => readGroups(values, groups);
  return actOnEdit(form, read, (actor, edit) => editEndpoint(actor, ref, edit), { success: 'Saved' });
}

export async function setPaused(ref: EndpointRef, paused: boolean) {
  return act((actor) => updateEndpoint(actor, ref, { paused }), {
    success: paused ? 'Endpoint paused' : 'Endpoint resumed',
  });
}

export async function disable(ref: EndpointRef) {
  return act((actor) => updateEndpoint(actor, ref, { disabled: true }), { success: 'Endpoint disabled' });
}

export async function enable(ref: EndpointRef, path: string) {
  return act((actor) => updateEndpoint(actor, ref, { disabled: false }), {
    success: 'Endpoint enabled',
    redirect: `${path}?recover=1`,
  });
}

export async function remove(ref: EndpointRef, list: string) {
  return act((actor) => deleteEndpoint(actor, ref), { success: 'Endpoint deleted', redirect: list });
}

export async function sendTest(ref: EndpointRef, form: FormData) {
  const input = { eventType: text(form, 'eventType') || undefined, newestOnly: checked(form, 'newestOnly') };
  return act((actor) => sendTestEvent(actor, ref, input), { reply: ({ attempt }) => attempt });
}

/** The page hides the keys again once the endpoint has changed since `asOf`. */
async function keysOf(actor: Actor, ref: EndpointRef) {
  const { updatedAt: asOf } = await getEndpoint(actor, ref);
  return { ...(await revealSecret(actor, ref)), asOf };
}

export type Keys = Awaited<ReturnType<typeof keysOf>>;

export async function reveal(ref: EndpointRef) {
  return act((actor) => keysOf(actor, ref), { reply });
}

export async function rotate(ref: EndpointRef, form: FormData) {
  const input = {
    key: text(form, 'key').trim() || null,
    gracePeriodSeconds: Number.parseInt(text(form, 'gracePeriodSeconds')),
  };
  return act((actor) => rotateSecret(actor, ref, input).then(() => keysOf(actor, ref)), {
    success: 'Secret rotated',
    reply,
  });
}

export async function revokeOld(ref: EndpointRef) {
  return act((actor) => revokeOldSecrets(actor, ref), { success: 'Only the new secret signs now' });
}

export async function check(ref: EndpointRef, form: FormData) {
  const input = {
    headers: text(form, 'headers'),
    body: text(form, 'body'),
    receiverSecret: text(form, 'receiverSecret'),
    computedSignature: text(form, 'computedSignature'),
  };
  return act((actor) => checkSignature(actor, ref, input), { reply, refresh: false });
}

export async function tryFilter(subscriber: string, form: FormData) {
  const input = { payloadFilter: text(form, 'payloadFilter'), payload: text(form, 'payload') };
  return act((actor) => tryPayloadFilter(actor, subscriber, input), { reply, refresh: false });
}
