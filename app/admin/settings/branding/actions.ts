'use server';

import { actOnEdit } from '@/app/_lib/edit';
import { checked, text } from '@/app/_lib/form-data';
import { editBranding } from '@/lib/operations/install/edit-install';

async function fieldsOf(form: FormData) {
  const file = form.get('logo');
  const upload = file instanceof Blob && file.size ? new Uint8Array(await file.arrayBuffer()) : undefined;
  return {
    name: text(form, 'name'),
    accent: text(form, 'accent'),
    replyTo: text(form, 'replyTo').trim() || null,
    logo: upload ?? (checked(form, 'removeLogo') ? null : undefined),
  };
}

export async function saveBranding(form: FormData) {
  return actOnEdit(form, fieldsOf, editBranding);
}
