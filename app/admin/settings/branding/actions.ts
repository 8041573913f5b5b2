'use server';

import { act } from '@/app/_lib/act';
import { checked, text } from '@/app/_lib/form-data';
import { updateBranding } from '@/lib/operations/branding/update-branding';

export async function saveBranding(form: FormData) {
  const file = form.get('logo');
  const upload = file instanceof Blob && file.size ? new Uint8Array(await file.arrayBuffer()) : undefined;
  return act((actor) =>
    updateBranding(actor, {
      name: text(form, 'name'),
      accent: text(form, 'accent'),
      replyTo: text(form, 'replyTo').trim() || null,
      logo: upload ?? (checked(form, 'removeLogo') ? null : undefined),
    }),
  );
}
