'use server';

import { act } from '@/app/_lib/act';
import { plural } from '@/app/_lib/format';
import { dismissRejection, retryRejections } from '@/lib/operations/events/inbox-rejections';

export async function discardRejection(id: string) {
  return act((actor) => dismissRejection(actor, id), { success: 'Rejected event discarded' });
}

export async function retryAll() {
  return act(retryRejections, { success: (count) => `Trying ${plural(count, 'event')} again` });
}
