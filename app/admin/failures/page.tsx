import { CircleCheck, SearchX, X } from 'lucide-react';
import { PageLinks } from '@/app/_components/console/page-links';
import { readList } from '@/app/_components/console/read-list';
import { RunningRecoveries } from '@/app/_components/recoveries/running-recoveries';
import { ButtonLink, Card, EmptyState, LiveRefresh, PageHeader, Tabs } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { plural } from '@/app/_lib/format';
import { href, param, type SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { countFailures } from '@/lib/operations/failures/count-failures';
import { diagnoseFailures } from '@/lib/operations/failures/diagnose';
import { listFailures } from '@/lib/operations/failures/list-failures';
import { FAILURE_STATUSES, type FailureCounts } from '@/lib/operations/failures/unresolved';
import { causeLabel } from '@/lib/outbound/causes';
import { BulkActions } from './bulk-actions';
import { GroupTable, whoIsHit } from './group-table';
import { FAILURES, type GroupBy, readFailureParams, STATUS_NAMES } from './params';
import { Verdict } from './verdict';

export const metadata = { title: 'Failures' };

async function readReview(actor: Actor, query: SearchParams) {
  const { filter, input, iterator } = readFailureParams(query);
  const groupBy: GroupBy = param(query.by) === 'cause' ? 'cause' : 'endpoint';
  const [groups, totals, diagnosis, subscriber] = await Promise.all([
    listFailures(actor, { ...input, groupBy, iterator, limit: 25 }),
    countFailures(actor, { ...input, status: null }),
    diagnoseFailures(actor),
    input.subscriber ? reachSubscriber(actor, 'read', input.subscriber) : undefined,
  ]);
  const counts = input.status ? await countFailures(actor, input) : totals;
  const narrowedBy = {
    subscriber: subscriber?.name,
    // One status has its tab.
    status: input.status?.[1] && input.status.map((status) => STATUS_NAMES[status]).join(' or '),
    endpoint: input.endpoint,
    cause: input.cause && causeLabel(input.cause),
  };
  return { filter, groupBy, groups, totals, counts, diagnosis, narrowedBy };
}

const changed = (query: SearchParams, changes: SearchParams) =>
  href(FAILURES, { ...query, iterator: null, ...changes });

function StatusTabs({ query, totals }: { query: SearchParams; totals: FailureCounts }) {
  const tabs = [undefined, ...FAILURE_STATUSES].map((status) => ({
    label: status ? STATUS_NAMES[status] : 'All',
    count: totals[status ?? 'count'],
    href: changed(query, { status }),
    current: param(query.status) === status,
  }));
  return <Tabs label="Status" tabs={tabs} />;
}

export default async function FailuresPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, base } = await adminPage();
  const query = await searchParams;
  const { list: review, refusal } = await readList(readReview(actor, query), FAILURES);
  if (!review) {
    return (
      <>
        <PageHeader title="Failures" />
        {refusal}
      </>
    );
  }
  const { filter, groupBy, groups, totals, counts, diagnosis, narrowedBy } = review;
  const chips = Object.entries(narrowedBy).filter(([, label]) => label);
  const groupings = (['endpoint', 'cause'] as const).map((by) => ({
    label: `By ${by}`,
    href: changed(query, { by }),
    current: by === groupBy,
  }));
  return (
    <>
      <LiveRefresh everyMs={4000} />
      <PageHeader
        title="Failures"
        description={
          counts.count
            ? `${plural(counts.count, 'delivery', 'deliveries')} to ${whoIsHit(counts)}.`
            : 'What is failing now, exhausted or skipped.'
        }
        actions={<BulkActions filter={filter} counts={counts} />}
      />
      {totals.count > 0 && <Verdict diagnosis={diagnosis} />}
      <RunningRecoveries actor={actor} base={base} subscriber={filter.subscriber} endpoint={filter.endpoint} />
      <div className="flex flex-col gap-3">
        <StatusTabs query={query} totals={totals} />
        <div className="flex flex-wrap items-center gap-2">
          <Tabs label="Grouping" variant="segments" tabs={groupings} />
          {chips.map(([name, label]) => (
            <ButtonLink
              key={name}
              size="sm"
              href={changed(query, { [name]: undefined })}
              aria-label={`Clear the filter ${label}`}
            >
              <span className="max-w-56 truncate">{label}</span>
              <X className="-mr-1 size-3.5! text-muted" />
            </ButtonLink>
          ))}
        </div>
        <Card flush>
          {groups.data.length > 0 ? (
            <GroupTable groups={groups.data} groupBy={groupBy} />
          ) : totals.count > 0 ? (
            <EmptyState icon={SearchX} title="None of this kind">
              The other tabs have the rest.
            </EmptyState>
          ) : (
            <EmptyState icon={CircleCheck} title="Nothing to review">
              A delivery shows here from its first failed attempt until it is delivered or dismissed.
            </EmptyState>
          )}
          <PageLinks page={groups} path={FAILURES} query={query} />
        </Card>
      </div>
    </>
  );
}
