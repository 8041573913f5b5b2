import type { Mail, MailEnd } from '@/lib/db/client';

/** What became of a mail, in one word. */
export type MailState = 'waiting' | 'retrying' | 'sent' | 'expired' | MailEnd;

export function stateOf({ status, endedAs, lastError }: Pick<Mail, 'status' | 'endedAs' | 'lastError'>): MailState {
  if (status === 'pending') return lastError ? 'retrying' : 'waiting';
  return status === 'sent' ? status : (endedAs ?? status);
}
