import { skip } from '@/app/_components/deliveries/actions';
import { eventHref } from '@/app/_components/deliveries/links';
import { ActionButton, Link, Notice, Time } from '@/app/_components/ui';
import { plural } from '@/app/_lib/format';
import type { Trouble } from '@/lib/operations/endpoints/get-trouble';
import { causeLabel } from '@/lib/outbound/causes';
import { enable, setPaused } from '../actions';
import type { SectionProps } from '../scope';
import { refOf } from '../target';

type Props = SectionProps & Trouble;

function LastFailure({ lastFailure }: Props) {
  if (!lastFailure?.explanation) return null;
  const { explanation, response, attemptedAt } = lastFailure;
  return (
    <>
      <p className="wrap-anywhere">
        {explanation.what} {explanation.advice}
      </p>
      <p className="mt-1 line-clamp-2 text-xs wrap-anywhere text-muted">
        Last tried <Time value={attemptedAt} />
        {response && (
          <>
            , and it answered: <code>{response.slice(0, 300)}</code>
          </>
        )}
      </p>
    </>
  );
}

const WHY_DISABLED = { manual: '', gone: ', because it answered 410 Gone', failing: ', because it kept failing' };

function Disabled(props: Props) {
  const { scope, endpoint, path } = props;
  const { disabledReason, disabledAt, backlogDeadline } = endpoint;
  if (!disabledReason || !disabledAt) return null;
  const title = (
    <>
      Disabled <Time value={disabledAt} />
      {backlogDeadline ? ', because its deliveries waited too long' : WHY_DISABLED[disabledReason]}
    </>
  );
  const action = scope.can('manageEndpoints') && (
    <ActionButton action={enable.bind(null, refOf(endpoint), path)}>Enable endpoint</ActionButton>
  );
  return (
    <Notice tone={disabledReason === 'manual' ? 'warn' : 'danger'} title={title} action={action}>
      <p>
        Its events are skipped. Once it is enabled, you can recover them.{' '}
        {scope.pausedByPublisher
          ? 'They will then wait, because the sender has also paused deliveries.'
          : endpoint.paused && 'They will then wait until you resume it, because it is also paused.'}
      </p>
      <LastFailure {...props} />
    </Notice>
  );
}

function Behind({ endpoint: { backlogDeadline, disabled, paused } }: Props) {
  if (!backlogDeadline || disabled) return null;
  const title = (
    <>
      Will be disabled on <Time value={backlogDeadline} format="datetime" />, unless it catches up
    </>
  );
  return (
    <Notice tone="danger" title={title}>
      Its oldest deliveries have waited for most of the time that events are kept.{' '}
      {paused
        ? 'Resume it to send them.'
        : 'Check that it answers, and that its throttle, order and retry schedule let them through.'}
    </Notice>
  );
}

function Failing(props: Props) {
  const { failingSince, disabled } = props.endpoint;
  if (!failingSince || disabled) return null;
  const title = (
    <>
      Failing since <Time value={failingSince} format="datetime" /> (<Time value={failingSince} />)
    </>
  );
  return (
    <Notice tone="danger" title={title}>
      <LastFailure {...props} />
    </Notice>
  );
}

function Paused({ scope, endpoint }: Props) {
  const byPublisher = scope.pausedByPublisher;
  // The notice of a disabled endpoint tells of its pause too.
  if ((!byPublisher && !endpoint.paused) || endpoint.disabled) return null;
  const action = endpoint.paused && scope.can('manageEndpoints') && (
    <ActionButton action={setPaused.bind(null, refOf(endpoint), false)}>Resume endpoint</ActionButton>
  );
  return (
    <Notice
      tone="warn"
      title={byPublisher ? 'The sender has paused deliveries' : 'Deliveries are paused'}
      action={action}
    >
      {byPublisher && endpoint.paused
        ? 'They wait without spending attempts. This endpoint is paused too, so they go out once both pauses have ended.'
        : 'They wait without spending attempts, and go out on resuming.'}
    </Notice>
  );
}

const SKIP = {
  title: 'Skip this delivery?',
  description: 'The next event then goes out. You can resend this one later, out of its order.',
  label: 'Skip delivery',
};

function HeldLine({ scope, endpoint, holder }: Props) {
  if (!holder?.cause) return null;
  const { eventId, eventType, cause, attemptCount, nextAttemptAt } = holder;
  const action = scope.can('resend') && (
    <ActionButton action={skip.bind(null, { ...refOf(endpoint), event: eventId })} confirm={SKIP}>
      Skip it
    </ActionButton>
  );
  return (
    <Notice tone="warn" title="One delivery holds the line" action={action}>
      <p className="wrap-anywhere">
        Later events wait for {eventType}{' '}
        <Link href={eventHref(endpoint.subscriberId, eventId)} className="link font-mono">
          {eventId}
        </Link>
        . {causeLabel(cause)}, after {plural(attemptCount, 'attempt')}.{' '}
        {endpoint.paused || scope.pausedByPublisher
          ? 'It is tried again on resuming.'
          : nextAttemptAt && (
              <>
                Next attempt <Time value={nextAttemptAt} />.
              </>
            )}
      </p>
    </Notice>
  );
}

/** Whatever keeps events from arriving, the gravest first. */
export function Notices(props: Props) {
  return (
    <>
      <Disabled {...props} />
      <Behind {...props} />
      <Failing {...props} />
      <Paused {...props} />
      <HeldLine {...props} />
    </>
  );
}
