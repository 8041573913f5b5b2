import { ArrowUpRight, Pause, Play } from 'lucide-react';
import { AttemptStatsPanel, rangeOf } from '@/app/_components/stats/attempt-stats';
import {
  ActionButton,
  ButtonLink,
  Card,
  Copyable,
  Detail,
  Details,
  Dialog,
  Draft,
  Form,
  FormActions,
  Link,
  PageHeader,
  Submit,
  Time,
} from '@/app/_components/ui';
import { adminPage, orNotFound, settleAt } from '@/app/_lib/actor';
import { formatCount, plural } from '@/app/_lib/format';
import { href, type SearchParams } from '@/app/_lib/url';
import { getStats } from '@/lib/operations/stats/get-stats';
import { getSubscriberHealth } from '@/lib/operations/stats/subscriber-health';
import { subscriberStamps } from '@/lib/operations/subscribers/edit-subscriber';
import { getSubscriber } from '@/lib/operations/subscribers/get-subscriber';
import { pauseSubscriber, removeSubscriber, saveSubscriber } from '../actions';
import { SubscriberFields } from '../fields';
import { HealthStatus } from '../health';
import { PortalAccess } from './access';

export const metadata = { title: 'Subscriber' };

function PauseButton({ id, paused }: { id: string; paused: boolean }) {
  if (paused)
    return (
      <ActionButton action={pauseSubscriber.bind(null, id, false)}>
        <Play />
        Resume
      </ActionButton>
    );
  const confirm = {
    title: 'Pause this subscriber?',
    description: 'Its deliveries wait without spending attempts, and go out when you resume.',
    label: 'Pause subscriber',
  };
  return (
    <ActionButton action={pauseSubscriber.bind(null, id, true)} confirm={confirm}>
      <Pause />
      Pause
    </ActionButton>
  );
}

function DeleteCard({ id, name }: { id: string; name: string }) {
  const confirm = {
    title: `Delete ${name}?`,
    description:
      'Sending stops now, even for deliveries that are waiting. Its endpoints, events and log are erased, and its members lose access. This cannot be undone.',
    label: 'Delete for good',
    danger: true,
  };
  return (
    <Card
      title="Delete"
      description="Erases its endpoints, events and log."
      actions={
        <ActionButton variant="danger" action={removeSubscriber.bind(null, id)} confirm={confirm}>
          Delete subscriber
        </ActionButton>
      }
    />
  );
}

interface Props {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function SubscriberPage({ params, searchParams }: Props) {
  const { actor, can } = await adminPage();
  const subscriber = await orNotFound(getSubscriber(actor, (await params).subscriber));
  const { id, name, uid, paused, throttleRate, alertEmails } = subscriber;
  await settleAt(id, (await params).subscriber);
  const query = await searchParams;
  const [stats, healths] = await Promise.all([
    getStats(actor, { subscriber: id }, { range: rangeOf(query) }),
    getSubscriberHealth(actor, [id]),
  ]);
  const health = healths.get(id);
  const editable = can('manageSubscribers');
  const edit = (
    <Dialog title="Edit subscriber" trigger="Edit" button={{ size: 'sm' }}>
      <Form action={saveSubscriber.bind(null, id)}>
        <Draft stamps={subscriberStamps(subscriber)}>
          <SubscriberFields subscriber={subscriber} />
        </Draft>
        <FormActions>
          <Submit>Save</Submit>
        </FormActions>
      </Form>
    </Dialog>
  );
  return (
    <>
      <PageHeader
        back={{ href: '/admin/subscribers', label: 'Subscribers' }}
        title={name}
        status={<HealthStatus paused={paused} health={health} />}
        actions={
          <>
            {editable && <PauseButton id={id} paused={paused} />}
            {can('publish') && (
              <ButtonLink href={href('/admin/publish', { subscriber: uid ?? id })}>Publish an event</ButtonLink>
            )}
            <ButtonLink variant="primary" href={`/portal/${id}`}>
              Open portal
              <ArrowUpRight />
            </ButtonLink>
          </>
        }
      />
      <div className="grid gap-3 lg:grid-flow-col lg:auto-cols-fr">
        <Card title="Details" actions={editable && edit}>
          <Details>
            <Detail label="ID">
              <Copyable value={id} label="Copy id" />
            </Detail>
            <Detail label="UID">{uid ? <Copyable value={uid} label="Copy uid" /> : 'None'}</Detail>
            <Detail label="Endpoints">
              <Link className="link" href={`/portal/${id}/endpoints`}>
                {plural(health?.endpoints ?? 0, 'endpoint')}
              </Link>
            </Detail>
            <Detail label="Unresolved">
              <Link className="link" href={href('/admin/failures', { subscriber: id })}>
                {plural(health?.unresolved ?? 0, 'delivery', 'deliveries')}
              </Link>
            </Detail>
            <Detail label="Throttle">{throttleRate ? `${formatCount(throttleRate)} a second` : 'No limit'}</Detail>
            <Detail label="Alerts to">{alertEmails.join(', ') || 'Its owners, or else the admins'}</Detail>
            <Detail label="Created">
              <Time value={subscriber.createdAt} /> ·{' '}
              <Link className="link" href={href('/admin/audit', { about: id })}>
                Changes
              </Link>
            </Detail>
            {Object.entries(subscriber.metadata as Record<string, string>).map(([key, value]) => (
              <Detail key={key} label={<code className="block max-w-32 truncate">{key}</code>}>
                {value}
              </Detail>
            ))}
          </Details>
        </Card>
        {editable && (
          <div className="flex min-w-0 flex-col gap-3 *:first:flex-1">
            <PortalAccess id={id} />
            <DeleteCard id={id} name={name} />
          </div>
        )}
      </div>
      <AttemptStatsPanel stats={stats} path={`/admin/subscribers/${id}`} query={query} />
    </>
  );
}
