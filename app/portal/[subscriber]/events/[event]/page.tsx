import { DeliveryTable } from '@/app/_components/deliveries/delivery-table';
import { filteredHref } from '@/app/_components/deliveries/links';
import { Payload, refreshEveryMs } from '@/app/_components/deliveries/payload';
import { RecoverDialog } from '@/app/_components/recoveries/recover-dialog';
import { ActionButton, Card, Copyable, Detail, Details, LiveRefresh, PageHeader, Time } from '@/app/_components/ui';
import { orNotFound, portalPage } from '@/app/_lib/actor';
import { explainEvent } from '@/lib/operations/events/explain-event';
import { EventBadges } from '../event-badges';
import { cancel, expunge } from './actions';
import { Unsent } from './unsent';

export const metadata = { title: 'Event' };

const CANCEL = {
  title: 'Cancel this event?',
  description: 'Its pending deliveries are skipped, and it can never be resent or recovered. What was sent stays sent.',
  label: 'Cancel event',
  danger: true,
};

const EXPUNGE = {
  title: 'Expunge the payload?',
  description: 'The payload is erased for good, and pending deliveries are skipped. The attempts stay in the log.',
  label: 'Expunge payload',
  danger: true,
};

export default async function Page(props: { params: Promise<{ subscriber: string; event: string }> }) {
  const params = await props.params;
  const { actor, subscriber, base, can } = await portalPage(params.subscriber);
  const { event, deliveries, unsent } = await orNotFound(
    explainEvent(actor, { subscriber: subscriber.id, event: params.event }),
  );
  const ref = { subscriber: subscriber.id, event: event.id };
  const live = !event.cancelledAt && !event.expunged;
  const actions = (
    <>
      {can('resend') && live && !event.test && <RecoverDialog filter={ref} />}
      {can('manageEvents') && live && (
        <ActionButton action={cancel.bind(null, ref)} confirm={CANCEL}>
          Cancel event
        </ActionButton>
      )}
      {can('manageEvents') && !event.expunged && (
        <ActionButton variant="danger" action={expunge.bind(null, ref)} confirm={EXPUNGE}>
          Expunge payload
        </ActionButton>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title={event.eventType}
        status={<EventBadges event={event} />}
        back={{ href: `${base}/events`, label: 'Events' }}
        actions={actions}
      />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <Card>
            <Details>
              <Detail label="Id">
                <Copyable value={event.id} label="Copy event id" />
              </Detail>
              {event.uid && (
                <Detail label="eventId">
                  <Copyable value={event.uid} label="Copy eventId" />
                </Detail>
              )}
              <Detail label="Published">
                <Time value={event.publishedAt} format="exact" />
              </Detail>
              {event.deliverAt && (
                <Detail label="Deliver at">
                  <Time value={event.deliverAt} format="exact" />
                </Detail>
              )}
              {event.cancelledAt && (
                <Detail label="Cancelled">
                  <Time value={event.cancelledAt} format="exact" />
                </Detail>
              )}
              {event.channels.length > 0 && <Detail label="Channels">{event.channels.join(', ')}</Detail>}
              {event.tags.length > 0 && <Detail label="Tags">{event.tags.join(', ')}</Detail>}
            </Details>
          </Card>
          <Card flush title="Deliveries">
            {deliveries.length > 0 ? (
              <DeliveryTable rows={deliveries} hrefOf={(open) => filteredHref(`${base}/deliveries`, ref, { open })} />
            ) : (
              <p className="p-4 text-muted">No endpoint took this event.</p>
            )}
          </Card>
          <Unsent event={event} unsent={unsent} />
        </div>
        <Card title="Payload">
          <Payload event={event} />
        </Card>
      </div>
      <LiveRefresh everyMs={refreshEveryMs(event)} />
    </>
  );
}
