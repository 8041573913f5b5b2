import { Status, type Tone } from '@/app/_components/ui';
import { capitalise } from '@/app/_lib/format';
import { config } from '@/lib/config';
import { type MailState, stateOf } from '@/lib/mail/mail-state';

const TONES: Record<MailState, Tone> = {
  waiting: 'info',
  retrying: 'warn',
  sent: 'ok',
  refused: 'danger',
  expired: 'danger',
  withdrawn: 'neutral',
};

export function MailStatus({ mail }: { mail: Parameters<typeof stateOf>[0] }) {
  const state = stateOf(mail);
  if (state !== 'sent' && !config().SMTP_URL) return <Status>Not sent</Status>;
  return <Status tone={TONES[state]}>{capitalise(state)}</Status>;
}
