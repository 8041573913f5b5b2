import { Pause, Play } from 'lucide-react';
import {
  ActionButton,
  ButtonLink,
  Card,
  Detail,
  Details,
  Draft,
  Field,
  Form,
  FormActions,
  PageHeader,
  Status,
  Submit,
  Textarea,
} from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { formatDuration } from '@/app/_lib/format';
import { config } from '@/lib/config';
import { stampsOf } from '@/lib/operations/edit';
import { getSending } from '@/lib/operations/install/sending';
import { pauseSending, saveSendingAddresses } from './actions';

export const metadata = { title: 'Settings' };

function PauseButton({ paused }: { paused: boolean }) {
  if (paused)
    return (
      <ActionButton variant="primary" action={pauseSending.bind(null, false)}>
        <Play />
        Resume sending
      </ActionButton>
    );
  const confirm = {
    title: 'Pause all sending?',
    description: 'No subscriber gets a webhook until you resume. Nothing is lost.',
    label: 'Pause sending',
    danger: true,
  };
  return (
    <ActionButton variant="danger" action={pauseSending.bind(null, true)} confirm={confirm}>
      <Pause />
      Pause all sending
    </ActionButton>
  );
}

/** The settings that explain what admins see elsewhere. None of them is secret. */
function Environment() {
  const settings = config();
  const shown = {
    APP_URL: settings.APP_URL,
    DATABASE_URL: settings.DATABASE_URL ? 'Set' : 'Not set: the embedded database is in use',
    WORKER: settings.WORKER,
    RETRY_SCHEDULE: settings.RETRY_SCHEDULE.map(formatDuration).join(', ') || 'No retries',
    REQUEST_TIMEOUT: formatDuration(settings.REQUEST_TIMEOUT),
    DISABLE_AFTER: formatDuration(settings.DISABLE_AFTER),
    RETENTION: formatDuration(settings.RETENTION),
    ALLOWED_SUBNETS: settings.ALLOWED_SUBNETS.join(', ') || 'None: only public addresses',
    OUTBOUND_PROXY: settings.OUTBOUND_PROXY ? new URL(settings.OUTBOUND_PROXY).host : 'None',
    SMTP_URL: settings.SMTP_URL ? new URL(settings.SMTP_URL).host : 'Not set: mail stays in the outbox',
  };
  return (
    <Card title="Environment" description="What this process was started with. A change needs a restart.">
      <Details>
        {Object.entries(shown).map(([name, value]) => (
          <Detail key={name} label={<code>{name}</code>}>
            {value}
          </Detail>
        ))}
      </Details>
    </Card>
  );
}

export default async function SettingsPage() {
  const { actor, can } = await adminPage();
  const { paused, sendingAddresses } = await getSending(actor);
  const editable = can('manageInstall');
  return (
    <div className="flex max-w-3xl flex-col gap-5">
      <PageHeader title="Settings" />
      <Card
        title={
          <>
            Sending{' '}
            {paused ? (
              <Status tone="warn" icon={Pause} className="ml-1">
                Paused
              </Status>
            ) : (
              <Status tone="ok" className="ml-1">
                On
              </Status>
            )}
          </>
        }
        description="During a pause, events are still accepted. Their deliveries wait without spending attempts, and go out when you resume."
        actions={can('pauseSending') && <PauseButton paused={paused} />}
      />
      <Card
        title="Sending addresses"
        description="The portal lists these, so that subscribers can let them through a firewall."
      >
        <Form action={saveSendingAddresses}>
          <Draft stamps={stampsOf({ sendingAddresses })}>
            <Field
              name="sendingAddresses"
              label="IP addresses or ranges"
              hint="One on each line. Listing them changes no routing: OUTBOUND_PROXY gives requests a fixed address."
            >
              <Textarea mono rows={3} readOnly={!editable} defaultValue={sendingAddresses.join('\n')} />
            </Field>
          </Draft>
          {editable && (
            <FormActions>
              <Submit>Save addresses</Submit>
            </FormActions>
          )}
        </Form>
      </Card>
      {editable && (
        <Card
          title="Branding"
          description="The name, logo, accent colour and reply address that the portal and the mails carry."
          actions={<ButtonLink href="/admin/settings/branding">Edit branding</ButtonLink>}
        />
      )}
      <Environment />
    </div>
  );
}
