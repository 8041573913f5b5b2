'use server';

import { act } from '@/app/_lib/act';
import type { EventRef } from '@/lib/access/reach';
import { cancelEvent } from '@/lib/operations/events/cancel-event';
import { expungeEvent } from '@/lib/operations/events/expunge-event';

export async function cancel(ref: EventRef) {
  return act((actor) => cancelEvent(actor, ref), { success: 'Event cancelled' });
}

export async function expunge(ref: EventRef) {
  return act((actor) => expungeEvent(actor, ref), { success: 'Payload expunged' });
}
