import { Status } from '@/app/_components/ui';
import { config } from '@/lib/config';

export function MailStatus({ mail }: { mail: { status: string; lastError: string | null } }) {
  if (mail.status === 'sent') return <Status tone="ok">Sent</Status>;
  if (!config().SMTP_URL) return <Status>Not sent</Status>;
  if (mail.status === 'expired') return <Status tone="danger">Expired</Status>;
  return mail.lastError ? <Status tone="warn">Retrying</Status> : <Status tone="info">Waiting</Status>;
}
