import { RotateCcw } from 'lucide-react';
import { formatCount } from '@/app/_lib/format';
import { href, param, type SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import { NoMatches } from '../deliveries/no-matches';
import { orRefusal } from '../deliveries/or-refusal';
import { Card, EmptyState, Link, LiveRefresh, PageHeader, Pager, Table, Td, Th, Time, Tr } from '../ui';
import { RecoverDialog } from './recover-dialog';
import { RecoveryStatus } from './recovery-progress';
import { RunningRecoveries } from './running-recoveries';
import { deliveries } from './wording';

interface RecoveryListProps {
  actor: Actor;
  base: string;
  subscriber?: string;
  query: SearchParams;
}

const HEAD = (
  <>
    <Th>Status</Th>
    <Th>Recovery</Th>
    <Th from="md" right>
      Delivered
    </Th>
    <Th from="md" right>
      Failed
    </Th>
    <Th from="md" right>
      Not sent
    </Th>
    <Th from="lg" right>
      Remaining
    </Th>
    <Th right>Started</Th>
  </>
);

/** The Recoveries page of the portal and of the console. */
export async function RecoveryList({ actor, base, subscriber, query }: RecoveryListProps) {
  const path = `${base}/recoveries`;
  const { data: page, refusal } = await orRefusal(listRecoveries(actor, { subscriber, iterator: param(query.page) }));
  return (
    <>
      <PageHeader
        title="Recoveries"
        description="A recovery sends many deliveries again, behind live traffic, and survives a restart."
        actions={can(actor, 'resend', subscriber) && <RecoverDialog filter={{ subscriber, unresolved: true }} />}
      />
      <RunningRecoveries actor={actor} base={base} subscriber={subscriber} />
      <Card flush>
        {!page && <NoMatches things="recoveries" path={path} refusal={refusal} />}
        {page?.data.length === 0 && (
          <EmptyState icon={RotateCcw} title="No recoveries yet">
            After an outage, Recover catches up on all that is waiting, failed or skipped.
          </EmptyState>
        )}
        {!!page?.data.length && (
          <Table label="Recoveries" head={HEAD}>
            {page.data.map((recovery) => (
              <Tr key={recovery.id}>
                <Td>
                  <RecoveryStatus recovery={recovery} />
                </Td>
                <Td fill>
                  <div>
                    <Link href={`${path}/${recovery.id}`} className="row-link font-medium">
                      {deliveries(recovery.total)}
                      {recovery.kind === 'bulkReplay' && ' (replay)'}
                    </Link>
                  </div>
                  <div className="text-xs text-muted">
                    {!subscriber && `${recovery.subscriberName ?? 'All subscribers'} · `}
                    {recovery.createdBy}
                  </div>
                </Td>
                <Td from="md" right>
                  {formatCount(recovery.delivered)}
                </Td>
                <Td from="md" right>
                  {formatCount(recovery.failed)}
                </Td>
                <Td from="md" right>
                  {formatCount(recovery.notSent)}
                </Td>
                <Td from="lg" right>
                  {formatCount(recovery.remaining)}
                </Td>
                <Td right className="text-muted">
                  <Time value={recovery.createdAt} className="relative" />
                </Td>
              </Tr>
            ))}
          </Table>
        )}
        <Pager
          previous={page?.hasPrevious && href(path, { page: page.prevIterator })}
          next={page?.hasNext && href(path, { page: page.iterator })}
        />
      </Card>
      <LiveRefresh />
    </>
  );
}
