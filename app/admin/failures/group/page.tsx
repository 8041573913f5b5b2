import { Ban, CircleCheck, Power } from 'lucide-react';
import { redirect } from 'next/navigation';
import { PageLinks } from '@/app/_components/console/page-links';
import { readList } from '@/app/_components/console/read-list';
import { endpointHref } from '@/app/_components/deliveries/links';
import { RecentDeliveries } from '@/app/_components/deliveries/recent-deliveries';
import { RunningRecoveries } from '@/app/_components/recoveries/running-recoveries';
import {
  ActionButton,
  ButtonLink,
  Card,
  EmptyState,
  Link,
  LiveRefresh,
  PageHeader,
  Stat,
  Stats,
  Time,
} from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { formatCount } from '@/app/_lib/format';
import { href, type SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { countFailures } from '@/lib/operations/failures/count-failures';
import type { GroupEndpoint } from '@/lib/operations/failures/group';
import { type FailureGroup, listFailures } from '@/lib/operations/failures/list-failures';
import type { FailureCounts } from '@/lib/operations/failures/unresolved';
import { setEndpointDisabled } from '../actions';
import { BulkActions } from '../bulk-actions';
import { causeTitle, EndpointState, GroupTable, whoIsHit } from '../group-table';
import { FAILURES, type GroupBy, readFailureParams, STATUS_NAMES } from '../params';
import { SampleCard } from './sample';

export const metadata = { title: 'Failure group' };

/** An endpoint's group is split by cause, and a cause's by endpoint. */
async function readGroup(actor: Actor, query: SearchParams) {
  const { filter, input, iterator } = readFailureParams(query);
  const [groupBy, splitBy]: GroupBy[] = input.endpoint ? ['endpoint', 'cause'] : ['cause', 'endpoint'];
  const [own, parts, counts] = await Promise.all([
    listFailures(actor, { ...input, groupBy, limit: 1 }),
    listFailures(actor, { ...input, groupBy: splitBy, iterator, limit: 10 }),
    countFailures(actor, input),
  ]);
  return { filter, group: own.data[0], parts, splitBy: splitBy!, counts };
}

const DISABLE = {
  title: 'Disable this endpoint?',
  description: 'Its waiting and new deliveries are skipped. They can be resent once it is enabled again.',
  label: 'Disable endpoint',
  danger: true,
};

function EndpointSwitch({ endpoint: { id, subscriberId, disabledReason } }: { endpoint: GroupEndpoint }) {
  const action = setEndpointDisabled.bind(null, { subscriber: subscriberId, endpoint: id }, !disabledReason);
  if (disabledReason)
    return (
      <ActionButton action={action}>
        <Power />
        Enable endpoint
      </ActionButton>
    );
  return (
    <ActionButton action={action} confirm={DISABLE}>
      <Ban />
      Disable endpoint
    </ActionButton>
  );
}

function Subject({ group }: { group: FailureGroup }) {
  const { endpoint } = group;
  if (!endpoint) return whoIsHit(group);
  if (endpoint.deleted) return <span className="wrap-anywhere">{endpoint.url}</span>;
  return (
    <Link className="link wrap-anywhere" href={endpointHref({ ...endpoint, endpointId: endpoint.id })}>
      {endpoint.url}
    </Link>
  );
}

function Figures({ group, counts }: { group: FailureGroup; counts: FailureCounts }) {
  const untried = counts.pending > 0 && group.endpoint?.untried;
  return (
    <Stats>
      <Stat
        label={STATUS_NAMES.pending}
        value={formatCount(counts.pending)}
        hint={untried ? `And ${formatCount(untried)} not yet tried` : 'Retries remain'}
      />
      <Stat
        label={STATUS_NAMES.failed}
        value={formatCount(counts.failed)}
        tone={counts.failed ? 'danger' : undefined}
        hint="No retries remain"
      />
      <Stat label={STATUS_NAMES.skipped} value={formatCount(counts.skipped)} hint="Sent only if you resend" />
      <Stat
        label="Last failure"
        value={<Time value={group.lastAt} />}
        hint={
          <>
            First: <Time value={group.firstAt} format="datetime" />
          </>
        }
      />
    </Stats>
  );
}

export default async function FailureGroupPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, base, can } = await adminPage();
  const query = await searchParams;
  if (!query.endpoint && !query.cause && query.status !== 'skipped') redirect(href(FAILURES, query));
  const { list, refusal } = await readList(readGroup(actor, query), FAILURES);
  if (!list) return refusal;
  const { filter, group, parts, splitBy, counts } = list;
  const endpoint = group?.endpoint;
  const title =
    group && (endpoint ? endpoint.subscriberName + (filter.cause ? `: ${causeTitle(group)}` : '') : causeTitle(group));
  return (
    <>
      <LiveRefresh />
      <PageHeader
        back={{ href: FAILURES, label: 'Failures' }}
        title={title ?? 'Failure group'}
        status={endpoint && <EndpointState endpoint={endpoint} />}
        description={group && <Subject group={group} />}
        actions={
          <>
            {endpoint && !endpoint.deleted && can('manageEndpoints') && <EndpointSwitch endpoint={endpoint} />}
            <BulkActions filter={filter} counts={counts} />
          </>
        }
      />
      <RunningRecoveries actor={actor} base={base} subscriber={filter.subscriber} endpoint={filter.endpoint} />
      {group ? (
        <>
          <Figures group={group} counts={counts} />
          <SampleCard group={group} />
          {(splitBy === 'endpoint' || parts.data.length > 1) && (
            <Card flush title={splitBy === 'endpoint' ? 'Who is hit' : 'Causes'}>
              <GroupTable groups={parts.data} groupBy={splitBy} />
              <PageLinks page={parts} path={`${FAILURES}/group`} query={query} />
            </Card>
          )}
          <RecentDeliveries actor={actor} base={base} filter={filter} title="Deliveries" />
        </>
      ) : (
        <Card flush>
          <EmptyState
            icon={CircleCheck}
            title="Nothing is left in this group"
            action={<ButtonLink href={FAILURES}>Back to failures</ButtonLink>}
          >
            Its deliveries were delivered, dismissed or queued again.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
