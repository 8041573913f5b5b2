import { Mail } from 'lucide-react';
import {
  Card,
  Dialog,
  EmptyState,
  Field,
  Form,
  FormActions,
  Input,
  Link,
  LiveRefresh,
  Notice,
  PageHeader,
  Pager,
  Submit,
  Table,
  Tabs,
  Td,
  Th,
  Time,
  Tr,
} from '@/app/_components/ui';
import { adminPage, orNotFound } from '@/app/_lib/actor';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { config } from '@/lib/config';
import { listMail } from '@/lib/operations/outbox/list-mail';
import { sendTest } from './actions';
import { MailStatus } from './mail-status';

export const metadata = { title: 'Outbox' };

const TABS = [
  { label: 'All', status: undefined },
  { label: 'Waiting', status: 'pending' },
  { label: 'Sent', status: 'sent' },
  { label: 'Given up', status: 'expired' },
];

export default async function OutboxPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, can } = await adminPage();
  const query = await searchParams;
  const status = param(query.status);
  const mails = await orNotFound(listMail(actor, { status, iterator: param(query.page) }));
  const pageAt = (page: string | null) => href('/admin/outbox', { status, page });
  return (
    <>
      <LiveRefresh everyMs={5000} />
      <PageHeader
        title="Outbox"
        description="Alerts, invitations and sign-in links. A mail that cannot be sent is retried for a day, unless it is refused for good."
        actions={
          can('manageInstall') && (
            <Dialog
              title="Send a test mail"
              description="It shows what your mail server answers."
              trigger="Send test mail"
            >
              <Form action={sendTest}>
                <Field name="to" label="To">
                  <Input type="email" defaultValue={actor.label} required />
                </Field>
                <FormActions>
                  <Submit>Send</Submit>
                </FormActions>
              </Form>
            </Dialog>
          )
        }
      />
      {!config().SMTP_URL && (
        <Notice tone="warn" title="No mail is being sent">
          Alerts show only here and in the portal. To send them, set <code>SMTP_URL</code>, <code>MAIL_FROM</code> and{' '}
          <code>APP_URL</code>.
        </Notice>
      )}
      <Tabs
        label="Status"
        tabs={TABS.map((tab) => ({
          label: tab.label,
          href: href('/admin/outbox', { status: tab.status }),
          current: tab.status === status,
        }))}
      />
      <Card flush>
        {mails.data.length ? (
          <Table
            label="Mails"
            head={
              <>
                <Th>Status</Th>
                <Th>Mail</Th>
                <Th from="md">Kind</Th>
                <Th from="sm" right>
                  Written
                </Th>
              </>
            }
          >
            {mails.data.map((mail) => (
              <Tr key={mail.id}>
                <Td>
                  <MailStatus mail={mail} />
                </Td>
                <Td fill>
                  <Link href={`/admin/outbox/${mail.id}`} className="row-link block font-medium">
                    {mail.subject}
                  </Link>
                  <div className="text-xs text-muted">{mail.recipients.join(', ')}</div>
                </Td>
                <Td from="md" className="text-muted">
                  {mail.kind}
                </Td>
                <Td from="sm" right className="text-muted">
                  <Time value={mail.createdAt} className="relative" />
                </Td>
              </Tr>
            ))}
          </Table>
        ) : (
          <EmptyState icon={Mail} title={status ? 'No such mail' : 'No mail yet'}>
            {status ? 'No mail has this status.' : 'When a delivery runs out of retries, its alert appears here.'}
          </EmptyState>
        )}
        <Pager
          previous={mails.hasPrevious && pageAt(mails.prevIterator)}
          next={mails.hasNext && pageAt(mails.iterator)}
        />
      </Card>
    </>
  );
}
