import { Plus, Webhook } from 'lucide-react';
import {
  ButtonLink,
  Card,
  Copyable,
  EmptyState,
  Link,
  LiveRefresh,
  PageHeader,
  Sparkline,
  Table,
  Td,
  Th,
  Time,
  Tr,
} from '@/app/_components/ui';
import { formatCount, formatPercent, plural } from '@/app/_lib/format';
import { type EndpointSummary, listEndpointSummaries } from '@/lib/operations/endpoints/list-endpoints';
import { type EndpointHealth, getEndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { type Cause, causeLabel } from '@/lib/outbound/causes';
import { EndpointStatus } from './endpoint-status';
import type { Scope } from './scope';

const sum = (values: number[] = []) => values.reduce((total, value) => total + value, 0);

function Subtitle({ endpoint }: { endpoint: EndpointSummary }) {
  const { failingSince, lastCause, description, firstEventTypes, eventTypeCount } = endpoint;
  if (failingSince && lastCause) {
    return (
      <p className="text-xs text-danger">
        {causeLabel(lastCause as Cause)} · began <Time value={failingSince} />
      </p>
    );
  }
  const receives = eventTypeCount > 2 ? plural(eventTypeCount, 'event type') : firstEventTypes.join(', ');
  return <p className="text-xs text-muted">{[description, receives || 'All events'].filter(Boolean).join(' · ')}</p>;
}

function Row({ endpoint, health, scope }: { endpoint: EndpointSummary; health?: EndpointHealth; scope: Scope }) {
  const { succeeded = [], failed = [] } = health?.sparkline ?? {};
  return (
    <Tr>
      <Td fill>
        <Link href={`${scope.list}/${endpoint.id}`} className="row-link block font-medium">
          {endpoint.address}
        </Link>
        <Subtitle endpoint={endpoint} />
      </Td>
      <Td>
        <EndpointStatus endpoint={endpoint} pausedByPublisher={scope.pausedByPublisher} />
      </Td>
      <Td from="sm">
        <Sparkline
          label="Attempts in 24 hours"
          series={[
            { name: 'Succeeded', tone: 'ok', values: succeeded },
            { name: 'Failed', tone: 'danger', values: failed },
          ]}
        />
      </Td>
      <Td from="lg" right>
        {formatPercent(sum(succeeded), sum(succeeded) + sum(failed))}
      </Td>
      {[health?.waiting, health?.failed, health?.skipped].map((count = 0, column) => (
        <Td key={column} from="lg" right className={count ? 'font-medium' : 'text-muted'}>
          {formatCount(count)}
        </Td>
      ))}
    </Tr>
  );
}

export async function EndpointsPage({ scope }: { scope: Scope }) {
  const { actor, subscriber, can, list, title, intro, sendingAddresses } = scope;
  const [endpoints, health] = await Promise.all([
    listEndpointSummaries(actor, subscriber.id),
    getEndpointHealth(actor, subscriber.id),
  ]);
  const add = can('manageEndpoints') && (
    <ButtonLink href={`${list}/new`} variant="primary">
      <Plus />
      Add endpoint
    </ButtonLink>
  );
  const head = (
    <>
      <Th>Endpoint</Th>
      <Th>Status</Th>
      <Th from="sm">Last 24 hours</Th>
      {['Success', 'Waiting', 'Failed', 'Skipped'].map((name) => (
        <Th key={name} from="lg" right>
          {name}
        </Th>
      ))}
    </>
  );
  return (
    <>
      <PageHeader title={title} description={intro} actions={endpoints.length > 0 && add} />
      <Card flush>
        {endpoints.length === 0 ? (
          <EmptyState icon={Webhook} title="No endpoints yet" action={add}>
            {add
              ? 'Add the URL of your receiver. You get a signing secret, and can send a test event at once.'
              : 'Someone who may manage endpoints can add the URL of your receiver.'}
          </EmptyState>
        ) : (
          <Table label={title} head={head}>
            {endpoints.map((endpoint) => (
              <Row key={endpoint.id} endpoint={endpoint} health={health.get(endpoint.id)} scope={scope} />
            ))}
          </Table>
        )}
      </Card>
      {sendingAddresses.length > 0 && (
        <Card title="Sending addresses" description="Webhooks come from these. Let them through your firewall.">
          <ul className="flex flex-wrap gap-x-6 gap-y-2">
            {sendingAddresses.map((address) => (
              <li key={address}>
                <Copyable value={address} label={`Copy ${address}`} />
              </li>
            ))}
          </ul>
        </Card>
      )}
      {endpoints.length > 0 && <LiveRefresh everyMs={10_000} />}
    </>
  );
}
