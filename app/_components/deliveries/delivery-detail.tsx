import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { DeliveryDetail } from '@/lib/operations/deliveries/get-delivery';
import { ActionButton, ButtonLink, Copyable, Detail, Details, Link, Notice, Time } from '../ui';
import { skip } from './actions';
import { AttemptTimeline } from './attempt-timeline';
import { DeliveryActions } from './delivery-actions';
import { DismissDialog } from './dismiss-dialog';
import { endpointHref, eventHref } from './links';
import { Payload } from './payload';
import { DeliveryStatus } from './status';

function Section({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-3 border-t p-4">
      {title && <h3 className="font-semibold">{title}</h3>}
      {children}
    </div>
  );
}

/** Why the delivery stands as it does, where its attempts do not say. */
function Standing({ delivery }: { delivery: DeliveryDetail }) {
  const { withdrawn, endpointState, status, skipReason, holdsLine, attemptCount } = delivery;
  if (withdrawn) return <Notice tone="neutral">{withdrawn} This delivery cannot be sent again.</Notice>;
  if (status === 'delivered') return null;
  if (endpointState === 'disabled') {
    return (
      <Notice tone="warn">
        The endpoint is disabled.{' '}
        <Link href={endpointHref(delivery)} className="link">
          Enable it
        </Link>{' '}
        to resend or recover.
      </Notice>
    );
  }
  if (holdsLine && attemptCount > 0) {
    return (
      <Notice tone="warn">This endpoint gets its events in order, so every later one waits for this delivery.</Notice>
    );
  }
  if (status !== 'skipped') return null;
  return (
    <Notice tone="neutral">
      It was skipped {skipReason === 'disabled' ? 'while the endpoint was disabled' : 'by hand'}.
    </Notice>
  );
}

const SKIP = {
  title: 'Skip this delivery?',
  description: 'The next event in line is sent without it. You can resend it later, out of order.',
  label: 'Skip delivery',
};

export function DeliveryPanel({
  actor,
  delivery,
  closeHref,
}: {
  actor: Actor;
  delivery: DeliveryDetail;
  closeHref: string;
}) {
  const { subscriberId, eventId, endpointId, status, dismissedAt, withdrawn, test } = delivery;
  const target = { subscriber: subscriberId, event: eventId, endpoint: endpointId };
  const givenUp = (status === 'failed' || status === 'skipped') && !test;
  const dismiss = givenUp && !dismissedAt && can(actor, 'dismiss', subscriberId) && <DismissDialog filter={target} />;
  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <div className="flex items-center gap-2">
          <h2 className="min-w-0 text-base font-semibold wrap-anywhere">{delivery.eventType}</h2>
          <DeliveryStatus delivery={delivery} />
          <ButtonLink
            href={closeHref}
            scroll={false}
            variant="ghost"
            size="icon"
            aria-label="Close delivery"
            className="ml-auto"
            data-close
          >
            <X />
          </ButtonLink>
        </div>
        <Standing delivery={delivery} />
        {!withdrawn && can(actor, 'resend', subscriberId) ? (
          <DeliveryActions target={target} state={delivery.resend}>
            {delivery.holdsLine && (
              <ActionButton action={skip.bind(null, target)} confirm={SKIP}>
                Skip
              </ActionButton>
            )}
            {dismiss}
          </DeliveryActions>
        ) : (
          dismiss && <div>{dismiss}</div>
        )}
      </div>
      <Section>
        <Details>
          {can(actor, 'readAll') && subscriberId !== SYSTEM_SUBSCRIBER_ID && (
            <Detail label="Subscriber">
              <Link href={`/admin/subscribers/${subscriberId}`} className="link">
                {delivery.subscriberName}
              </Link>
            </Detail>
          )}
          <Detail label="Endpoint">
            {delivery.endpointState === 'deleted' ? (
              delivery.endpointUrl
            ) : (
              <Link href={endpointHref(delivery)} className="link">
                {delivery.endpointUrl}
              </Link>
            )}
          </Detail>
          <Detail label="Event">
            <Copyable value={eventId} label="Copy event id" />
          </Detail>
          {delivery.eventUid && (
            <Detail label="eventId">
              <Copyable value={delivery.eventUid} label="Copy eventId" />
            </Detail>
          )}
          <Detail label="Published">
            <Time value={delivery.publishedAt} format="datetime" /> ·{' '}
            <Link href={eventHref(subscriberId, eventId)} className="link">
              View event
            </Link>
          </Detail>
          {givenUp && !withdrawn && (
            <Detail label="Recoverable until">
              <Time value={delivery.keptUntil} format="datetime" />
            </Detail>
          )}
          {dismissedAt && givenUp && (
            <Detail label="Dismissed">
              <Time value={dismissedAt} />
              {delivery.dismissNote && `: ${delivery.dismissNote}`}
            </Detail>
          )}
        </Details>
      </Section>
      <Section title="Attempts">
        <AttemptTimeline delivery={delivery} />
      </Section>
      <Section title="Payload">
        <Payload event={delivery.event} />
      </Section>
    </>
  );
}
