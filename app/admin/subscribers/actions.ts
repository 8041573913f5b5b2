'use server';

import { act } from '@/app/_lib/act';
import { actOnEdit } from '@/app/_lib/edit';
import { checked, list, text, wholeNumber } from '@/app/_lib/form-data';
import { createPortalLink } from '@/lib/operations/portal-access/create-portal-link';
import { expirePortalLinks } from '@/lib/operations/portal-access/expire-portal-links';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { deleteSubscriber } from '@/lib/operations/subscribers/delete-subscriber';
import { editSubscriber } from '@/lib/operations/subscribers/edit-subscriber';
import { updateSubscriber } from '@/lib/operations/subscribers/update-subscriber';

function fieldsOf(form: FormData) {
  return {
    name: text(form, 'name'),
    uid: text(form, 'uid').trim() || null,
    alertEmails: list(form, 'alertEmails'),
    throttleRate: wholeNumber(form, 'throttleRate'),
  };
}

export async function addSubscriber(form: FormData) {
  return act((actor) => createSubscriber(actor, fieldsOf(form)), {
    success: 'Subscriber created',
    redirect: ({ id }) => `/admin/subscribers/${id}`,
  });
}

export async function saveSubscriber(id: string, form: FormData) {
  return actOnEdit(form, fieldsOf, (actor, edit) => editSubscriber(actor, id, edit), { success: 'Subscriber saved' });
}

export async function pauseSubscriber(id: string, paused: boolean) {
  return act((actor) => updateSubscriber(actor, id, { paused }), {
    success: paused ? 'Subscriber paused' : 'Subscriber resumed',
  });
}

export async function removeSubscriber(id: string) {
  return act((actor) => deleteSubscriber(actor, id), { success: 'Subscriber deleted', redirect: '/admin/subscribers' });
}

export async function makePortalLink(id: string, form: FormData) {
  const input = { expiry: Number(text(form, 'expiry')), readOnly: checked(form, 'readOnly') };
  return act((actor) => createPortalLink(actor, id, input), { reply: ({ url }) => url, refresh: false });
}

export async function endPortalLinks(id: string) {
  return act((actor) => expirePortalLinks(actor, id), { success: 'Portal links ended' });
}
