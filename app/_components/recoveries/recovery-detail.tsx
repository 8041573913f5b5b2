import { notFound } from 'next/navigation';
import { orNotFound } from '@/app/_lib/actor';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { getRecovery } from '@/lib/operations/recoveries/get-recovery';
import { causeLabel } from '@/lib/outbound/causes';
import { filteredHref } from '../deliveries/links';
import { RecentDeliveries } from '../deliveries/recent-deliveries';
import { ButtonLink, Card, Copyable, Detail, Details, LiveRefresh, PageHeader, Time } from '../ui';
import { RecoveryProgress } from './recovery-progress';
import { deliveries, nameOf } from './wording';

const TAKES = {
  recover: 'Undelivered deliveries',
  bulkReplay: 'Deliveries, delivered ones too',
  replayMissing: 'Never-sent events',
};

interface RecoveryDetailProps {
  actor: Actor;
  base: string;
  subscriber?: string;
  id: string;
}

export async function RecoveryDetail({ actor, base, subscriber, id }: RecoveryDetailProps) {
  const recovery = await orNotFound(getRecovery(actor, id));
  if (subscriber && recovery.subscriberId !== subscriber) notFound();
  const { filter, kind, includeMissing, done } = recovery;
  // Recovering changes a delivery's status and cause, so those would no longer find it.
  const { statuses, cause, statusCodeClass, sending, unresolved, ...scope } = filter;
  const only = [
    statuses,
    cause && causeLabel(cause),
    filter.eventTypes,
    filter.event,
    filter.search,
    filter.tag,
    filter.channel,
  ]
    .flat()
    .filter(Boolean);
  return (
    <>
      <PageHeader
        title={nameOf(recovery)}
        back={{ href: `${base}/recoveries`, label: 'Recoveries' }}
        actions={<ButtonLink href={filteredHref(`${base}/deliveries`, scope)}>View deliveries</ButtonLink>}
      />
      <Card>
        <RecoveryProgress recovery={recovery} canCancel={can(actor, 'resend', recovery.subscriberId ?? undefined)}>
          {deliveries(recovery.total)}
        </RecoveryProgress>
        <Details className="mt-4 border-t pt-4">
          <Detail label="Takes">
            {TAKES[kind]}
            {includeMissing && kind !== 'replayMissing' && ', and never-sent events'}
          </Detail>
          {only.length > 0 && <Detail label="Only">{only.join(', ')}</Detail>}
          {!subscriber && <Detail label="Subscriber">{recovery.subscriberName ?? 'All'}</Detail>}
          {filter.endpoint && (
            <Detail label="Endpoint">
              <Copyable value={filter.endpoint} label="Copy endpoint id" />
            </Detail>
          )}
          {filter.since && (
            <Detail label="Published since">
              <Time value={filter.since} format="datetime" />
            </Detail>
          )}
          {filter.until && (
            <Detail label="Published until">
              <Time value={filter.until} format="datetime" />
            </Detail>
          )}
          <Detail label="Started">
            <Time value={recovery.createdAt} /> {recovery.createdBy && `by ${recovery.createdBy}`}
          </Detail>
          {done && (
            <Detail label="Ended">
              <Time value={recovery.updatedAt} />
            </Detail>
          )}
          <Detail label="Id">
            <Copyable value={recovery.id} label="Copy recovery id" />
          </Detail>
        </Details>
      </Card>
      {done && recovery.failed + recovery.notSent > 0 && String(statuses) !== 'delivered' && (
        <RecentDeliveries actor={actor} base={base} filter={{ ...scope, unresolved: true }} title="Still unresolved" />
      )}
      {!done && <LiveRefresh everyMs={1500} />}
    </>
  );
}
