'use server';

import { act } from '@/app/_lib/act';
import { actOnEdit } from '@/app/_lib/edit';
import { list } from '@/app/_lib/form-data';
import { editSendingAddresses } from '@/lib/operations/install/edit-install';
import { setSendingPaused } from '@/lib/operations/install/sending';

export async function pauseSending(paused: boolean) {
  return act((actor) => setSendingPaused(actor, { paused }), {
    success: paused ? 'Sending paused' : 'Sending resumed',
  });
}

export async function saveSendingAddresses(form: FormData) {
  const read = (values: FormData) => ({ sendingAddresses: list(values, 'sendingAddresses') });
  return actOnEdit(form, read, editSendingAddresses, { success: 'Addresses saved' });
}
