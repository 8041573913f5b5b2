import { filteredHref } from '@/app/_components/deliveries/links';
import { EndpointStatus } from '@/app/_components/endpoints/endpoint-status';
import { nameOf } from '@/app/_components/endpoints/target';
import { RecoverDialog } from '@/app/_components/recoveries/recover-dialog';
import { ButtonLink, Card, Link, Time } from '@/app/_components/ui';
import { formatCount } from '@/app/_lib/format';
import type { EndpointSummary } from '@/lib/operations/endpoints/list-endpoints';
import type { EndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { type Cause, explain } from '@/lib/outbound/causes';

export interface Watched {
  endpoint: EndpointSummary;
  health: EndpointHealth;
  /** Its latest failed attempt of the commonest kind. */
  sample?: { cause: Cause; statusCode: number; detail: string | null } | null;
}

/** 0 for an endpoint that needs nobody. One that was switched off on purpose matters only for what it has missed. */
export function urgencyOf({ endpoint, health }: Watched) {
  if (endpoint.disabled ? endpoint.disabledReason !== 'manual' : endpoint.failingSince) return 3;
  if (endpoint.backlogDeadline) return 3;
  if (health.failed + health.skipped > 0) return 2;
  return endpoint.paused && health.waiting > 0 ? 1 : 0;
}

const WHY_DISABLED = { manual: 'by hand', gone: 'because it answered 410 Gone', failing: 'because it kept failing' };

function Story({ endpoint, sample }: Watched) {
  const { disabledReason, disabledAt, failingSince, paused, backlogDeadline } = endpoint;
  const cause = failingSince && (endpoint.lastCause as Cause | null);
  const failure = cause && explain(sample?.cause === cause ? sample : { cause });
  return (
    <div>
      <p className="font-medium">
        {disabledReason && disabledAt ? (
          <>
            Disabled <Time value={disabledAt} />,{' '}
            {backlogDeadline ? 'because its deliveries waited too long' : WHY_DISABLED[disabledReason]}. Enable it to
            catch up.
          </>
        ) : backlogDeadline ? (
          <>
            Its deliveries have waited too long. It will be disabled on{' '}
            <Time value={backlogDeadline} format="datetime" />, unless it catches up.
          </>
        ) : failingSince ? (
          <>
            Failing since <Time value={failingSince} format="datetime" /> (<Time value={failingSince} />)
          </>
        ) : paused ? (
          'Paused. Its deliveries wait until it is resumed.'
        ) : (
          'It is not failing now, but has missed some events. Recover them to catch up.'
        )}
      </p>
      {failure && (
        <p className="wrap-anywhere">
          {failure.what} <span className="text-muted">{failure.advice}</span>
        </p>
      )}
    </div>
  );
}

export function AttentionCard({ watched, base, canResend }: { watched: Watched; base: string; canResend: boolean }) {
  const { endpoint, health } = watched;
  const filter = { subscriber: endpoint.subscriberId, endpoint: endpoint.id, unresolved: true };
  const counts = [
    { label: 'waiting', status: 'pending', count: health.waiting },
    { label: 'failed', status: 'failed', count: health.failed },
    { label: 'skipped', status: 'skipped', count: health.skipped },
  ] as const;
  const broken = endpoint.disabled || endpoint.paused || Boolean(endpoint.failingSince);
  return (
    <Card>
      <div className="flex flex-col gap-x-8 gap-y-3 lg:flex-row">
        <div className="flex min-w-0 flex-1 flex-col gap-2">
          <div>
            <div className="flex items-center gap-2">
              <h3 className="truncate text-base font-semibold">{nameOf(endpoint)}</h3>
              <EndpointStatus endpoint={endpoint} />
            </div>
            <p className="truncate text-xs text-muted">{endpoint.address}</p>
          </div>
          <Story {...watched} />
        </div>
        <div className="flex shrink-0 flex-col gap-3 lg:w-80">
          <div className="grid grid-cols-3 divide-x overflow-clip rounded-lg border">
            {counts.map(({ label, status, count }) => (
              <Link
                key={label}
                href={filteredHref(`${base}/deliveries`, { ...filter, statuses: [status] })}
                className="px-3 py-1.5 -outline-offset-2 hover:bg-canvas"
              >
                <span className={`block text-lg font-semibold tabular-nums ${count ? '' : 'text-muted'}`}>
                  {formatCount(count)}
                </span>{' '}
                <span className="text-xs text-muted">{label}</span>
              </Link>
            ))}
          </div>
          <div className="flex gap-2 *:flex-1">
            <ButtonLink variant={broken ? 'primary' : 'secondary'} href={`${base}/endpoints/${endpoint.id}`}>
              Open endpoint
            </ButtonLink>
            {canResend && !endpoint.disabled && (
              <RecoverDialog filter={filter} button={{ variant: broken ? 'secondary' : 'primary' }} />
            )}
          </div>
        </div>
      </div>
    </Card>
  );
}
