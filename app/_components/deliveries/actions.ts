'use server';

import { act } from '@/app/_lib/act';
import { text } from '@/app/_lib/form-data';
import { plural } from '@/app/_lib/format';
import { copyAsCurl } from '@/lib/operations/deliveries/copy-as-curl';
import type { Counted } from '@/lib/operations/deliveries/counted';
import { countDismissible, dismissDeliveries } from '@/lib/operations/deliveries/dismiss-deliveries';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { DeliveryRef } from '@/lib/operations/deliveries/reach-delivery';
import { resendDelivery } from '@/lib/operations/deliveries/resend-delivery';
import { skipDelivery } from '@/lib/operations/deliveries/skip-delivery';

export async function resend(ref: DeliveryRef) {
  return act((actor) => resendDelivery(actor, ref), { reply: (attempt) => attempt });
}

export async function curlCommand(ref: DeliveryRef) {
  return act((actor) => copyAsCurl(actor, ref), { reply: (command) => command, refresh: false });
}

export async function skip(ref: DeliveryRef) {
  return act((actor) => skipDelivery(actor, ref), { success: 'Skipped. The next event in line goes now.' });
}

export async function countToDismiss(filter: DeliveryFilter) {
  return act((actor) => countDismissible(actor, filter), { reply: (count) => count, refresh: false });
}

export async function dismiss(filter: DeliveryFilter, form: FormData, counted?: Counted) {
  return act((actor) => dismissDeliveries(actor, filter, { note: text(form, 'note') }, counted), {
    success: ({ dismissed }) => `Dismissed ${plural(dismissed, 'delivery', 'deliveries')}`,
  });
}
