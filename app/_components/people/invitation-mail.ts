import type { MailState } from '@/lib/mail/mail-state';
import type { Tone } from '../ui';

export interface InvitationMail {
  state: MailState;
  /** What the mail server said, if it refused. */
  answer: string | null;
}

/** Each state of an invitation's mail: a label for its row, and a sentence for whoever has just invited. */
export const MAIL_WORDS: Record<MailState, { tone: Tone; label: string; sentence: string }> = {
  waiting: { tone: 'info', label: 'Mail waiting', sentence: 'The mail is waiting to be sent.' },
  retrying: { tone: 'warn', label: 'Mail delayed', sentence: 'The mail could not be sent yet, and is tried again.' },
  sent: { tone: 'ok', label: 'Mail sent', sentence: 'The mail has been sent.' },
  refused: { tone: 'danger', label: 'Mail refused', sentence: 'The mail was refused, so check the address.' },
  expired: { tone: 'danger', label: 'Mail not sent', sentence: 'The mail could not be sent.' },
  withdrawn: { tone: 'neutral', label: 'Mail not sent', sentence: 'The mail was not sent.' },
};
