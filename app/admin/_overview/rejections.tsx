import { ActionButton, Card, Link, Status, Time } from '@/app/_components/ui';
import { plural } from '@/app/_lib/format';
import type { listRejections } from '@/lib/operations/events/inbox-rejections';
import { discardRejection, retryAll } from './actions';

const SHOWN = 5;

const DISCARD = {
  title: 'Discard this event?',
  description: 'It is never sent, and its payload is deleted.',
  label: 'Discard event',
  danger: true,
};

interface Props {
  rejections: Awaited<ReturnType<typeof listRejections>>;
  editable: boolean;
}

/** Their publisher's transaction has committed, so they wait here to be tried again or discarded. */
export function Rejections({ rejections: { count, data }, editable }: Props) {
  if (count === 0) return null;
  return (
    <Card
      flush
      title={
        <>
          Rejected events{' '}
          <Status tone="danger" className="ml-1">
            {plural(count, 'event')} not sent
          </Status>
        </>
      }
      description={
        <>
          Published with <code>hookwell.publish()</code>, then refused. Put the cause right and try again.
          {count > SHOWN && ` These are the newest ${SHOWN}.`}
        </>
      }
      actions={
        editable && (
          <ActionButton size="sm" action={retryAll}>
            Try all again
          </ActionButton>
        )
      }
    >
      <ul className="divide-y">
        {data.slice(0, SHOWN).map(({ id, subscriberId, eventType, rejection, createdAt }) => (
          <li key={id} className="flex items-center gap-4 px-4 py-2.5">
            <div className="min-w-0 flex-1">
              <p className="line-clamp-3 wrap-anywhere">{rejection}</p>
              <p className="truncate text-xs text-muted">
                <Time value={createdAt} /> · <code>{eventType}</code> for{' '}
                <Link className="link" href={`/admin/subscribers/${subscriberId}`}>
                  {subscriberId}
                </Link>
              </p>
            </div>
            {editable && (
              <ActionButton size="sm" action={discardRejection.bind(null, id)} confirm={DISCARD}>
                Discard
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
