import { ActionButton, Link, Notice, Stat, Stats, Time } from '@/app/_components/ui';
import { formatCount, formatDuration, plural } from '@/app/_lib/format';
import type { FailureCounts } from '@/lib/operations/failures/unresolved';
import { MAX_COUNTED, type QueueStatus } from '@/lib/operations/stats/queue-status';
import { pauseSending } from '../settings/actions';

/** A due delivery normally leaves within a second, or under the cron route within a minute. */
const LATE_MS = 2 * 60_000;

function lastRun({ workerRanAt, cronRanAt }: QueueStatus) {
  const byCron = Number(cronRanAt) > Number(workerRanAt);
  return byCron ? { at: cronRanAt, by: 'the cron route' } : { at: workerRanAt, by: 'a worker' };
}

export function SendingNotices({ queue, canResume }: { queue: QueueStatus; canResume: boolean }) {
  const { at, by } = lastRun(queue);
  return (
    <>
      {queue.stalled && (
        <div role="alert">
          <Notice tone="danger" title="Nothing is sending webhooks">
            {at ? (
              <>
                The last run was <Time value={at} />, by {by}.
              </>
            ) : (
              'Neither a worker nor the cron route has ever run.'
            )}{' '}
            Events are accepted, and wait. Start a process with <code>WORKER=on</code>, or call{' '}
            <code>/api/cron/retries</code> every minute with <code>CRON_SECRET</code> as its bearer token.
          </Notice>
        </div>
      )}
      {queue.paused && (
        <Notice
          tone="warn"
          title="All sending is paused"
          action={canResume && <ActionButton action={pauseSending.bind(null, false)}>Resume sending</ActionButton>}
        >
          Events are accepted, and their deliveries wait without spending attempts.
        </Notice>
      )}
    </>
  );
}

export function QueueFigures({ queue, failures }: { queue: QueueStatus; failures: FailureCounts }) {
  const { waiting, oldestDueMs, stalled } = queue;
  const { at, by } = lastRun(queue);
  return (
    <Stats>
      <Stat
        label="Unresolved failures"
        tone={failures.count ? 'danger' : undefined}
        value={
          <Link href="/admin/failures" className="row-link">
            {formatCount(failures.count)}
          </Link>
        }
        hint={
          failures.count
            ? `For ${failures.subscribers ? plural(failures.subscribers, 'subscriber') : 'operational webhooks'}`
            : 'Nothing to review'
        }
      />
      <Stat
        label="Waiting"
        value={
          <Link href="/admin/deliveries?status=pending" className="row-link">
            {formatCount(waiting)}
            {waiting === MAX_COUNTED && '+'}
          </Link>
        }
        hint="For a first attempt or a retry"
      />
      <Stat
        label="Oldest due delivery"
        tone={Number(oldestDueMs) > LATE_MS ? 'warn' : undefined}
        value={oldestDueMs === null ? 'None' : formatDuration(oldestDueMs)}
        hint={oldestDueMs === null ? 'Nothing is behind' : 'Past its due time'}
      />
      <Stat
        label="Last run"
        tone={stalled ? 'danger' : undefined}
        value={at ? <Time value={at} /> : 'Never'}
        hint={at && `By ${by}`}
      />
    </Stats>
  );
}
