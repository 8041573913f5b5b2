'use server';

import { act } from '@/app/_lib/act';
import { list } from '@/app/_lib/form-data';
import { setSendingAddresses, setSendingPaused } from '@/lib/operations/install/sending';

export async function pauseSending(paused: boolean) {
  return act((actor) => setSendingPaused(actor, { paused }), {
    success: paused ? 'Sending paused' : 'Sending resumed',
  });
}

export async function saveSendingAddresses(form: FormData) {
  const sendingAddresses = list(form, 'sendingAddresses');
  return act((actor) => setSendingAddresses(actor, { sendingAddresses }), { success: 'Addresses saved' });
}
