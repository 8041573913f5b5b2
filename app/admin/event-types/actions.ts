'use server';

import { act } from '@/app/_lib/act';
import { checked, text } from '@/app/_lib/form-data';
import { invalid } from '@/lib/errors';
import { createEventType } from '@/lib/operations/event-types/create-event-type';
import { deleteEventType } from '@/lib/operations/event-types/delete-event-type';
import { updateEventType } from '@/lib/operations/event-types/update-event-type';

const LIST = '/admin/event-types';

/** Each version has a field named `schemas.<version>`. An empty one is left out. */
function schemasOf(form: FormData) {
  const filled = [...form.keys()].filter((name) => name.startsWith('schemas.') && text(form, name).trim());
  return Object.fromEntries(
    filled.map((name) => {
      try {
        return [name.slice('schemas.'.length), JSON.parse(text(form, name).trim())];
      } catch (error) {
        throw invalid(name, `This is not JSON: ${(error as Error).message}`);
      }
    }),
  );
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
  return act((actor) => createEventType(actor, { name: text(form, 'name'), ...fieldsOf(form) }), {
    success: 'Event type created',
    redirect: LIST,
  });
}

export async function saveEventType(name: string, form: FormData) {
  return act((actor) => updateEventType(actor, name, fieldsOf(form)), { success: 'Event type saved', redirect: LIST });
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
