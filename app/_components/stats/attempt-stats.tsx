import { ChartColumn } from 'lucide-react';
import { BarChart, Card, EmptyState, Stat, Stats, Tabs } from '@/app/_components/ui';
import { formatCount, formatDuration, formatPercent } from '@/app/_lib/format';
import { href, param, type SearchParams } from '@/app/_lib/url';
import type { AttemptStats } from '@/lib/operations/stats/get-stats';
import { RANGE_NAMES, type Range } from '@/lib/operations/stats/ranges';

const WORDS: Record<Range, { tab: string; span: string; bar: string }> = {
  hour: { tab: 'Hour', span: 'the last hour', bar: 'minute' },
  day: { tab: 'Day', span: 'the last 24 hours', bar: 'hour' },
  week: { tab: 'Week', span: 'the last 7 days', bar: 'four hours' },
  month: { tab: '30 days', span: 'the last 30 days', bar: 'day' },
};

export const rangeOf = (query: SearchParams, fallback: Range = 'day') =>
  RANGE_NAMES.find((range) => range === param(query.range)) ?? fallback;

function Figures({ stats: { succeeded, failed, responseTimes, bars, range } }: { stats: AttemptStats }) {
  const attempts = succeeded + failed;
  const peak = Math.max(...bars.map((bar) => bar.succeeded + bar.failed));
  return (
    <Stats>
      <Stat
        label="Attempts"
        value={formatCount(attempts)}
        hint={attempts > 0 && `Peak: ${formatCount(peak)} per ${WORDS[range].bar}`}
      />
      <Stat
        label="Success rate"
        value={formatPercent(succeeded, attempts)}
        hint={attempts > 0 && `${formatCount(failed)} failed`}
      />
      <Stat
        label="Median response"
        value={responseTimes ? formatDuration(responseTimes.p50Ms) : '–'}
        hint={responseTimes && `${formatDuration(responseTimes.meanMs)} on average`}
      />
      <Stat
        label="95th percentile"
        value={responseTimes ? formatDuration(responseTimes.p95Ms) : '–'}
        hint={responseTimes && 'Estimated, as the median is'}
      />
    </Stats>
  );
}

function Charts({ stats: { bars, range } }: { stats: AttemptStats }) {
  const times = bars.map(({ startsAt }) => startsAt);
  return (
    <div className="grid gap-3 lg:grid-cols-[3fr_2fr]">
      <Card title="Attempts" description={`Requests sent each ${WORDS[range].bar}.`}>
        <BarChart
          label="Attempts over time"
          times={times}
          series={[
            { name: 'Succeeded', tone: 'ok', values: bars.map(({ succeeded }) => succeeded) },
            { name: 'Failed', tone: 'danger', values: bars.map(({ failed }) => failed) },
          ]}
        />
      </Card>
      <Card title="Response time" description="The 95th percentile.">
        <BarChart
          label="Response time over time"
          times={times}
          format={formatDuration}
          series={[{ name: '95th percentile', tone: 'info', values: bars.map((bar) => bar.responseTimes?.p95Ms ?? 0) }]}
        />
      </Card>
    </div>
  );
}

interface Props {
  stats: AttemptStats;
  /** The page's own path and query, to which the tabs add `range`. */
  path: string;
  query: SearchParams;
}

/** Throughput, success rate and response times, with the choice of a range. */
export function AttemptStatsPanel({ stats, path, query }: Props) {
  const tabs = RANGE_NAMES.map((range) => ({
    label: WORDS[range].tab,
    href: href(path, { ...query, range }),
    current: range === stats.range,
  }));
  return (
    <section className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h2 className="text-base font-semibold">Traffic in {WORDS[stats.range].span}</h2>
        <Tabs label="Time range" variant="segments" tabs={tabs} />
      </div>
      <Figures stats={stats} />
      {stats.responseTimes ? (
        <Charts stats={stats} />
      ) : (
        <Card flush>
          <EmptyState icon={ChartColumn} title={`No traffic in ${WORDS[stats.range].span}`}>
            The charts fill in as webhooks go out. Test events are not counted.
          </EmptyState>
        </Card>
      )}
    </section>
  );
}
