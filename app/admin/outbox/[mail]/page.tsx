import { Lock } from 'lucide-react';
import {
  Card,
  CodeBlock,
  Detail,
  Details,
  EmptyState,
  LiveRefresh,
  Notice,
  PageHeader,
  Time,
} from '@/app/_components/ui';
import { adminPage, orNotFound } from '@/app/_lib/actor';
import { getMail } from '@/lib/operations/outbox/get-mail';
import { MailStatus } from '../mail-status';

export const metadata = { title: 'Mail' };

export default async function MailPage({ params }: { params: Promise<{ mail: string }> }) {
  const { actor } = await adminPage();
  const mail = await orNotFound(getMail(actor, (await params).mail));
  return (
    <>
      {mail.status === 'pending' && <LiveRefresh />}
      <PageHeader
        back={{ href: '/admin/outbox', label: 'Outbox' }}
        title={mail.subject}
        status={<MailStatus mail={mail} />}
      />
      {mail.endedAs === 'withdrawn' && (
        <Notice title="It will not be sent">
          Its link was used, revoked or replaced, or expired, while the mail was waiting.
        </Notice>
      )}
      {mail.lastError && (
        <Notice
          tone="danger"
          title={mail.endedAs === 'refused' ? 'The mail server refused it for good' : 'The mail server did not take it'}
        >
          <code className="wrap-anywhere">{mail.lastError}</code>
        </Notice>
      )}
      <Card>
        <Details>
          <Detail label="To">{mail.recipients.join(', ')}</Detail>
          <Detail label="Written">
            <Time value={mail.createdAt} format="exact" />
          </Detail>
          {mail.sentAt && (
            <Detail label="Sent">
              <Time value={mail.sentAt} format="exact" />
            </Detail>
          )}
          <Detail label="Tries">{mail.tries}</Detail>
          {mail.status === 'pending' && mail.lastError && (
            <Detail label="Next try">
              <Time value={mail.dueAt} />
            </Detail>
          )}
        </Details>
      </Card>
      {mail.body ? (
        <div className="grid items-start gap-5 xl:grid-cols-2">
          <Card flush>
            <iframe
              title="The mail as it looks"
              sandbox="allow-top-navigation-by-user-activation"
              srcDoc={mail.body.html.replace('<head>', '<head><base target="_top">')}
              className="block h-[30rem] w-full"
            />
          </Card>
          <CodeBlock title="Plain text" label="plain text" code={mail.body.text} wrap />
        </div>
      ) : (
        <Card flush>
          <EmptyState icon={Lock} title="The text is hidden">
            It holds a link that signs its reader in.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
