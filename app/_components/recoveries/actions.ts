'use server';

import { act } from '@/app/_lib/act';
import type { Counted } from '@/lib/operations/deliveries/counted';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { cancelRecovery } from '@/lib/operations/recoveries/cancel-recovery';
import { countRecovery } from '@/lib/operations/recoveries/count-recovery';
import { getRecovery } from '@/lib/operations/recoveries/get-recovery';
import type { RecoveryOptions } from '@/lib/operations/recoveries/selection';
import { startRecovery } from '@/lib/operations/recoveries/start-recovery';

const whole = <Result>(result: Result) => result;

export async function count(filter: DeliveryFilter, options: RecoveryOptions) {
  return act((actor) => countRecovery(actor, filter, options), { reply: whole, refresh: false });
}

export async function start(filter: DeliveryFilter, options: RecoveryOptions, counted?: Counted) {
  return act((actor) => startRecovery(actor, filter, options, counted), { reply: whole });
}

export async function progress(id: string) {
  return act((actor) => getRecovery(actor, id), { reply: whole, refresh: false });
}

export async function cancel(id: string) {
  return act((actor) => cancelRecovery(actor, id), { success: 'Unsent deliveries go back to how they were' });
}
