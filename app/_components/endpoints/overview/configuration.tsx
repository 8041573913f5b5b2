import { Badge, Card, Copyable, Detail, Details, Time } from '@/app/_components/ui';
import { formatCount } from '@/app/_lib/format';
import { config } from '@/lib/config';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { defaultSchedule } from '../settings/fields';

const MOST_SHOWN = 12;

function Names({ names }: { names: string[] }) {
  return (
    <span className="flex flex-wrap gap-1">
      {names.slice(0, MOST_SHOWN).map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
      {names.length > MOST_SHOWN && `and ${names.length - MOST_SHOWN} more`}
    </span>
  );
}

export function Configuration({ endpoint }: { endpoint: Endpoint }) {
  const { uid, eventTypes, channels, payloadFilter, basicAuth, throttleRate, timeoutSeconds } = endpoint;
  const headers = Object.keys(endpoint.headers);
  return (
    <Card title="Details">
      <Details>
        <Detail label="Id">
          <Copyable value={endpoint.id} label="Copy id" />
        </Detail>
        {uid && <Detail label="Uid">{uid}</Detail>}
        <Detail label="Events">{eventTypes.length > 0 ? <Names names={eventTypes} /> : 'All events'}</Detail>
        {channels.length > 0 && (
          <Detail label="Channels">
            <Names names={channels} />
          </Detail>
        )}
        {payloadFilter && (
          <Detail label="Filter">
            <code>{payloadFilter}</code>
          </Detail>
        )}
        <Detail label="Body">{endpoint.contentType === 'form' ? 'Form' : 'JSON'}</Detail>
        {basicAuth && <Detail label="Basic auth">{basicAuth.username}</Detail>}
        {headers.length > 0 && (
          <Detail label="Headers">
            <Names names={headers} />
          </Detail>
        )}
        <Detail label="Retries">{(endpoint.retrySchedule ?? defaultSchedule()).replaceAll(',', ', ')}</Detail>
        <Detail label="Timeout">{timeoutSeconds ?? config().REQUEST_TIMEOUT / 1000} s</Detail>
        {throttleRate && <Detail label="Throttle">{formatCount(throttleRate)} a second</Detail>}
        {endpoint.ordered && <Detail label="Order">One at a time, in order</Detail>}
        <Detail label="Added">
          <Time value={endpoint.createdAt} />
        </Detail>
      </Details>
    </Card>
  );
}
