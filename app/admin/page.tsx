import { AttemptStatsPanel, rangeOf } from '@/app/_components/stats/attempt-stats';
import { ButtonLink, Card, LiveRefresh, PageHeader } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';
import { listRejections } from '@/lib/operations/events/inbox-rejections';
import { countFailures } from '@/lib/operations/failures/count-failures';
import { listFailures } from '@/lib/operations/failures/list-failures';
import { getSetupProgress } from '@/lib/operations/install/setup-progress';
import { getStats } from '@/lib/operations/stats/get-stats';
import { getQueueStatus } from '@/lib/operations/stats/queue-status';
import { Checklist } from './_overview/checklist';
import { QueueFigures, SendingNotices } from './_overview/queue';
import { Rejections } from './_overview/rejections';
import { GroupTable } from './failures/group-table';

export const metadata = { title: 'Overview' };

export default async function OverviewPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, can } = await adminPage();
  const query = await searchParams;
  const [queue, progress, rejections, failures, groups, stats] = await Promise.all([
    getQueueStatus(actor),
    getSetupProgress(actor),
    listRejections(actor),
    countFailures(actor),
    listFailures(actor, { limit: 5 }),
    getStats(actor, {}, { range: rangeOf(query, 'hour') }),
  ]);
  return (
    <>
      <LiveRefresh everyMs={5000} />
      <PageHeader title="Overview" />
      <SendingNotices queue={queue} canResume={can('pauseSending')} />
      <Rejections rejections={rejections} editable={can('manageEvents')} />
      {progress.hasEvent ? (
        <>
          <QueueFigures queue={queue} failures={failures} />
          <AttemptStatsPanel stats={stats} path="/admin" query={query} />
          {groups.data.length > 0 && (
            <Card
              flush
              title="Most failures"
              actions={
                <ButtonLink size="sm" href="/admin/failures">
                  Review all
                </ButtonLink>
              }
            >
              <GroupTable groups={groups.data} groupBy="endpoint" />
            </Card>
          )}
        </>
      ) : (
        <Checklist progress={progress} />
      )}
    </>
  );
}
