import { endpointHref, shortUrl } from '@/app/_components/deliveries/links';
import { Card, Link } from '@/app/_components/ui';
import type { explainEvent } from '@/lib/operations/events/explain-event';

type Explained = Awaited<ReturnType<typeof explainEvent>>;

const RECOVERABLE = 'Recover it with never-sent events included.';

function whyNot(
  { whyNot, firstEventTypes, eventTypeCount, channels, payloadFilter }: Explained['unsent'][number],
  { eventType }: Explained['event'],
) {
  switch (whyNot) {
    case 'eventType':
      return (
        <>
          It does not take <code>{eventType}</code>, only <code>{firstEventTypes.join(', ')}</code>
          {eventTypeCount > firstEventTypes.length && ` and ${eventTypeCount - firstEventTypes.length} more`}.
        </>
      );
    case 'channels':
      return (
        <>
          The event is on none of its channels: <code>{channels.join(', ')}</code>.
        </>
      );
    case 'payloadFilter':
      return (
        <>
          The payload does not pass its payload filter: <code>{payloadFilter}</code>
        </>
      );
    case 'expunged':
      return 'It has a payload filter, and the payload is no longer there to check.';
    case 'test':
      return 'A test event goes only to the endpoint that it tests.';
    case 'createdLater':
      return `It was added after the event was published. ${RECOVERABLE}`;
    case 'changedLater':
      return `It would take the event now, so its filters were different then. ${RECOVERABLE}`;
  }
}

export function Unsent({ event, unsent }: Pick<Explained, 'event' | 'unsent'>) {
  if (unsent.length === 0) return null;
  return (
    <Card flush title="Not sent to" description="By each endpoint’s present settings.">
      <ul className="divide-y">
        {unsent.map((endpoint) => (
          <li key={endpoint.id} className="px-4 py-2.5 wrap-anywhere">
            <Link
              href={endpointHref({ subscriberId: event.subscriberId, endpointId: endpoint.id })}
              className="font-medium hover:underline"
            >
              {shortUrl(endpoint.address)}
            </Link>
            <p className="text-muted">{whyNot(endpoint, event)}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
