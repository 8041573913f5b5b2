import { CircleCheck, Send } from 'lucide-react';
import { capitalise } from '@/app/_lib/format';
import { param, type SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { countDeliveries, isCounted } from '@/lib/operations/deliveries/count-deliveries';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { filterFromParams, STATUSES } from '@/lib/operations/deliveries/filter-params';
import { getDelivery } from '@/lib/operations/deliveries/get-delivery';
import { listChoices } from '@/lib/operations/deliveries/list-choices';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { FilterScope } from '../filters/filter-scope';
import { RecoverDialog } from '../recoveries/recover-dialog';
import { RunningRecoveries } from '../recoveries/running-recoveries';
import { ButtonLink, Card, EmptyState, LiveRefresh, PageHeader, Pager, Tabs } from '../ui';
import { DeliveryPanel } from './delivery-detail';
import { DeliveryTable } from './delivery-table';
import { DismissDialog } from './dismiss-dialog';
import { FilteredExportLink } from './export-link';
import { Filters } from './filters';
import { filteredHref, paramsAt, readOpenKey } from './links';
import { NoMatches } from './no-matches';
import { orRefusal } from './or-refusal';
import { refreshEveryMs } from './payload';
import { SplitView } from './split-view';
import { TroubledEndpoints } from './troubled-endpoints';

function StatusTabs({ path, filter, unresolved }: { path: string; filter: DeliveryFilter; unresolved?: number }) {
  const tab = (label: string, changes: DeliveryFilter) => ({
    label,
    href: filteredHref(path, { ...filter, statuses: undefined, unresolved: undefined, ...changes }),
    current: filter.unresolved
      ? Boolean(changes.unresolved)
      : !changes.unresolved && String(filter.statuses) === String(changes.statuses),
  });
  const tabs = [
    tab('All', {}),
    { ...tab('Unresolved', { unresolved: true }), count: unresolved },
    ...STATUSES.map((status) => tab(capitalise(status), { statuses: [status] })),
  ];
  return <Tabs label="Status" tabs={tabs} />;
}

function NoDeliveries({ base, address, refusal }: { base: string; address: string; refusal?: string }) {
  const path = `${base}/deliveries`;
  if (!refusal && address === path) {
    const [page, label] = base === '/admin' ? ['subscribers', 'Open subscribers'] : ['endpoints', 'Open endpoints'];
    return (
      <EmptyState
        icon={Send}
        title="No deliveries yet"
        action={<ButtonLink href={`${base}/${page}`}>{label}</ButtonLink>}
      >
        Each event that is published to an endpoint shows here, with its attempts. A test event makes a good first one.
      </EmptyState>
    );
  }
  if (!refusal && address === `${path}?unresolved=1`) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing is unresolved">
        No delivery is waiting, failed or skipped.
      </EmptyState>
    );
  }
  return <NoMatches things="deliveries" path={path} refusal={refusal} />;
}

interface DeliveryLogProps {
  actor: Actor;
  base: string;
  /** Absent in the console. */
  subscriber?: string;
  query: SearchParams;
}

/** The Deliveries page of the portal and of the console. All of its state is in the address. */
export async function DeliveryLog({ actor, base, subscriber, query }: DeliveryLogProps) {
  const path = `${base}/deliveries`;
  const filter: DeliveryFilter = { ...filterFromParams(query), ...(subscriber && { subscriber }) };
  const [iterator, open] = [param(query.page), param(query.open)];
  const here = (more: { page?: string | null; open?: string }) =>
    filteredHref(path, filter, { page: iterator, ...more });
  // The tab's count is shown only where it is known without reading the log.
  const { statuses: _, ...anyStatus } = filter;
  const unresolved = { ...anyStatus, unresolved: true };
  const [list, choices, counts, detail] = await Promise.all([
    orRefusal(listDeliveries(actor, filter, { iterator })),
    orRefusal(listChoices(actor, filter)),
    isCounted(unresolved) ? orRefusal(countDeliveries(actor, unresolved)) : undefined,
    open ? orRefusal(getDelivery(actor, { ...readOpenKey(open), ...(subscriber && { subscriber }) })) : undefined,
  ]);
  const rows = list.data?.data ?? [];
  const endpoints = choices.data?.endpoints ?? [];
  const showsFailures =
    filter.unresolved || filter.statuses?.some((status) => status === 'failed' || status === 'skipped');

  const actions = list.data && (
    <>
      {rows.length > 0 && <FilteredExportLink />}
      {showsFailures && can(actor, 'dismiss', subscriber) && <DismissDialog filter={filter} trigger="Dismiss all" />}
      {can(actor, 'resend', subscriber) && <RecoverDialog filter={filter} defaultOpen={Boolean(query.recover)} />}
    </>
  );
  const panel = detail?.data ? (
    <DeliveryPanel actor={actor} delivery={detail.data} closeHref={here({})} />
  ) : (
    <EmptyState
      title="Delivery not found"
      action={
        <ButtonLink href={here({})} data-close>
          Close
        </ButtonLink>
      }
    >
      It may be older than the log is kept.
    </EmptyState>
  );

  return (
    <FilterScope path={path} applied={paramsAt(path, filter)}>
      <PageHeader title="Deliveries" actions={actions} />
      {filter.unresolved && (
        <TroubledEndpoints
          endpoints={endpoints.filter(({ endpointId }) => endpointId === (filter.endpoint ?? endpointId))}
        />
      )}
      {list.data && <RunningRecoveries actor={actor} base={base} subscriber={filter.subscriber} />}
      <div className="flex flex-col gap-3">
        <StatusTabs path={path} filter={filter} unresolved={counts?.data?.total} />
        <Filters eventTypes={choices.data?.eventTypes ?? []} endpoints={endpoints} />
        <SplitView open={open} detail={panel}>
          <Card flush>
            {rows.length > 0 ? (
              <DeliveryTable
                inPlace
                rows={rows}
                open={open}
                hrefOf={(key) => here({ open: key })}
                showSubscriber={!subscriber}
              />
            ) : (
              <NoDeliveries base={base} address={here({})} refusal={list.refusal} />
            )}
            <Pager
              previous={list.data?.hasPrevious && here({ page: list.data.prevIterator })}
              next={list.data?.hasNext && here({ page: list.data.iterator })}
            />
          </Card>
        </SplitView>
      </div>
      <LiveRefresh everyMs={refreshEveryMs(detail?.data?.event)} />
    </FilterScope>
  );
}
