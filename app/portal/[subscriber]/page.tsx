import { Plus, Webhook } from 'lucide-react';
import { RunningRecoveries } from '@/app/_components/recoveries/running-recoveries';
import { AttemptStatsPanel, rangeOf } from '@/app/_components/stats/attempt-stats';
import { ButtonLink, Card, Copyable, EmptyState, LiveRefresh, Notice, PageHeader } from '@/app/_components/ui';
import { portalPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { listEndpointSummaries } from '@/lib/operations/endpoints/list-endpoints';
import { listFailures } from '@/lib/operations/failures/list-failures';
import { getSending } from '@/lib/operations/install/sending';
import { getEndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { getStats } from '@/lib/operations/stats/get-stats';
import { AttentionCard, urgencyOf, type Watched } from './_overview/attention';
import { hasBacklog, WaitingNotice } from './_overview/waiting';

export const metadata = { title: 'Overview' };

/** A subscriber has at most this many endpoints, so one page holds all their failure groups. */
const ALL = { limit: 100 };

async function watchEndpoints(actor: Actor, subscriber: string): Promise<Watched[]> {
  const [endpoints, healths, groups] = await Promise.all([
    listEndpointSummaries(actor, subscriber),
    getEndpointHealth(actor, subscriber),
    listFailures(actor, { subscriber, ...ALL }),
  ]);
  return endpoints.toReversed().flatMap((endpoint) => {
    const health = healths.get(endpoint.id);
    return health ? { endpoint, health, sample: groups.data.find(({ key }) => key === endpoint.id)?.sample } : [];
  });
}

interface Props {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function OverviewPage({ params, searchParams }: Props) {
  const { actor, subscriber, base, can } = await portalPage((await params).subscriber);
  const query = await searchParams;
  const [endpoints, sending, stats] = await Promise.all([
    watchEndpoints(actor, subscriber.id),
    getSending(actor, subscriber.id),
    getStats(actor, { subscriber: subscriber.id }, { range: rangeOf(query) }),
  ]);
  const troubled = endpoints.filter(urgencyOf).sort((a, b) => urgencyOf(b) - urgencyOf(a));
  const behind = endpoints.filter((watched) => !urgencyOf(watched) && hasBacklog(watched));
  const paused = sending.paused || subscriber.paused;
  const add = (
    <ButtonLink variant="primary" href={`${base}/endpoints/new`}>
      <Plus />
      Add endpoint
    </ButtonLink>
  );
  return (
    <>
      <LiveRefresh everyMs={5000} />
      <PageHeader title="Overview" />
      {paused && (
        <Notice tone="warn" title="The sender has paused your webhooks">
          Nothing is lost. Deliveries wait, and go out when sending resumes.
        </Notice>
      )}
      {troubled.length > 0 && (
        <section className="flex flex-col gap-3">
          <h2 className="text-base font-semibold">Needs attention</h2>
          {troubled.map((watched) => (
            <AttentionCard key={watched.endpoint.id} watched={watched} base={base} canResend={can('resend')} />
          ))}
        </section>
      )}
      <RunningRecoveries actor={actor} base={base} subscriber={subscriber.id} />
      {behind.length > 0 && !paused && <WaitingNotice endpoints={behind} base={base} />}
      {endpoints.length > 0 && troubled.length + behind.length === 0 && !paused && (
        <Notice tone="ok" title="No endpoint needs attention">
          None is failing, and none has events to catch up on.
        </Notice>
      )}
      {endpoints.length > 0 ? (
        <AttemptStatsPanel stats={stats} path={base} query={query} />
      ) : (
        <Card flush>
          <EmptyState icon={Webhook} title="No endpoints yet" action={can('manageEndpoints') && add}>
            An endpoint is a URL of yours that gets each event as a signed POST request.
          </EmptyState>
        </Card>
      )}
      {sending.sendingAddresses.length > 0 && (
        <Card title="Sending addresses" description="Webhooks come from these. Let them through your firewall.">
          <ul className="flex flex-wrap gap-x-6 gap-y-2">
            {sending.sendingAddresses.map((address) => (
              <li key={address} className="min-w-0">
                <Copyable value={address} label={`Copy ${address}`} />
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
