'use server';

import { act } from '@/app/_lib/act';
import { actOnEdit } from '@/app/_lib/edit';
import { checked, text } from '@/app/_lib/form-data';
import { createEventType } from '@/lib/operations/event-types/create-event-type';
import { deleteEventType } from '@/lib/operations/event-types/delete-event-type';
import { editEventType, updateEventType } from '@/lib/operations/event-types/update-event-type';

const LIST = '/admin/event-types';

/** Each version has a field named `schemas.<version>`. An empty one is left out. */
function schemasOf(form: FormData) {
  const filled = [...form.keys()].filter((name) => name.startsWith('schemas.') && text(form, name).trim());
  return Object.fromEntries(filled.map((name) => [name.slice('schemas.'.length), text(form, name).trim()]));
}

const fieldsOf = (form: FormData) => ({
  description: text(form, 'description'),
  groupName: text(form, 'groupName'),
  schemas: schemasOf(form),
  example: text(form, 'example'),
  validatePayloads: checked(form, 'validatePayloads'),
  listed: checked(form, 'listed'),
  deprecated: checked(form, 'deprecated'),
});

export async function addEventType(form: FormData) {
  return act((actor) => createEventType(actor, { name: text(form, 'name'), ...fieldsOf(form) }, { restore: false }), {
    success: 'Event type created',
    redirect: LIST,
  });
}

export async function saveEventType(name: string, form: FormData) {
  return actOnEdit(form, fieldsOf, (actor, edit) => editEventType(actor, name, edit), {
    success: 'Event type saved',
    redirect: LIST,
  });
}

export async function archiveEventType(name: string, archived: boolean) {
  return act((actor) => updateEventType(actor, name, { archived }), {
    success: archived ? 'Event type archived' : 'Event type restored',
  });
}

export async function forgetEventType(name: string) {
  return act((actor) => deleteEventType(actor, name, { expunge: true }), {
    success: 'Event type deleted',
    redirect: LIST,
  });
}
