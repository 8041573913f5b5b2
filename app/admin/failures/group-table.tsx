import { shortUrl } from '@/app/_components/deliveries/links';
import { Badge, Link, Status, Table, Td, Th, Time, Tr } from '@/app/_components/ui';
import { formatCount, plural } from '@/app/_lib/format';
import type { FailureGroup } from '@/lib/operations/failures/list-failures';
import type { FailureCounts } from '@/lib/operations/failures/unresolved';
import { causeLabel, explain } from '@/lib/outbound/causes';
import { type GroupBy, groupHref, STATUS_NAMES } from './params';

export const causeTitle = ({ cause }: FailureGroup) => (cause ? causeLabel(cause) : 'Skipped');

export const whoIsHit = ({ endpoints, subscribers, operational }: FailureCounts) =>
  [
    subscribers > 0 && `${plural(endpoints - operational, 'endpoint')} of ${plural(subscribers, 'subscriber')}`,
    operational > 0 && plural(operational, 'operational endpoint'),
  ]
    .filter(Boolean)
    .join(' and ');

export function EndpointState({ endpoint }: Pick<FailureGroup, 'endpoint'>) {
  if (endpoint?.deleted) return <Badge>Deleted</Badge>;
  return endpoint?.disabledReason && <Status tone="warn">Disabled</Status>;
}

function sampleText({ sample }: FailureGroup) {
  if (!sample) return 'None';
  return sample.statusCode ? `${sample.statusCode} ${sample.response?.slice(0, 200) ?? ''}` : explain(sample).what;
}

function Count({ value, className }: { value: number; className?: string }) {
  return (
    <Td right from="md" className={value ? className : 'text-muted'}>
      {value ? formatCount(value) : '–'}
    </Td>
  );
}

function GroupRow({ group }: { group: FailureGroup }) {
  const { endpoint, firstAt, lastAt } = group;
  return (
    <Tr>
      <Td fill className="md:w-1/2">
        <div className="flex items-center gap-2">
          <Link href={groupHref(group.filter)} className="row-link truncate font-medium">
            {endpoint?.subscriberName ?? causeTitle(group)}
          </Link>
          <EndpointState endpoint={endpoint} />
        </div>
        <p className="text-xs text-muted">{endpoint ? shortUrl(endpoint.url) : whoIsHit(group)}</p>
        {endpoint && <p className="text-xs lg:hidden">{causeTitle(group)}</p>}
      </Td>
      <Td fill from="lg" className="md:w-1/2">
        {endpoint && <p>{causeTitle(group)}</p>}
        <p className="text-xs text-muted">{sampleText(group)}</p>
      </Td>
      <Td right from="md" className={group.pending ? undefined : 'text-muted'}>
        {group.pending ? formatCount(group.pending) : '–'}
        {group.pending > 0 && Boolean(endpoint?.untried) && (
          <p className="text-xs text-muted">+{formatCount(endpoint!.untried)} untried</p>
        )}
      </Td>
      <Count value={group.failed} className="font-medium text-danger" />
      <Count value={group.skipped} />
      <Td right className="pr-4 font-medium md:hidden">
        {formatCount(group.count)}
      </Td>
      <Td right from="xl" className="text-muted">
        <Time value={firstAt} />
      </Td>
      <Td right from="sm" className="text-muted">
        <Time value={lastAt} />
      </Td>
    </Tr>
  );
}

export function GroupTable({ groups, groupBy }: { groups: FailureGroup[]; groupBy: GroupBy }) {
  return (
    <Table
      label={`Failures by ${groupBy}`}
      head={
        <>
          <Th>{groupBy === 'endpoint' ? 'Subscriber and endpoint' : 'Cause'}</Th>
          <Th from="lg">Sample response</Th>
          {Object.values(STATUS_NAMES).map((name) => (
            <Th key={name} right from="md">
              {name}
            </Th>
          ))}
          <Th right className="pr-4 md:hidden">
            Deliveries
          </Th>
          <Th right from="xl">
            First
          </Th>
          <Th right from="sm">
            Last
          </Th>
        </>
      }
    >
      {groups.map((group) => (
        <GroupRow key={group.key} group={group} />
      ))}
    </Table>
  );
}
