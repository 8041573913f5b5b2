import clsx from 'clsx';
import { filteredHref } from '@/app/_components/deliveries/links';
import { Card, Link } from '@/app/_components/ui';
import { formatCount } from '@/app/_lib/format';
import type { EndpointHealth } from '@/lib/operations/stats/endpoint-health';
import type { SectionProps } from '../scope';
import { refOf } from '../target';
import { RecoverOffer } from './recover-offer';

export function Undelivered({ scope, endpoint, query, health }: SectionProps & { health?: EndpointHealth }) {
  const { waiting = 0, failed = 0, skipped = 0 } = health ?? {};
  const behind = waiting + failed + skipped > 0;
  const filter = { ...refOf(endpoint), unresolved: true };
  const counts = [
    { label: 'Waiting', status: 'pending', count: waiting, colour: '' },
    { label: 'Failed', status: 'failed', count: failed, colour: 'text-danger' },
    { label: 'Skipped', status: 'skipped', count: skipped, colour: 'text-warn' },
  ] as const;
  const recover = scope.can('resend') && (
    <RecoverOffer
      asked={'recover' in query}
      behind={behind}
      hidden={endpoint.disabled}
      filter={filter}
      button={{ variant: behind ? 'primary' : 'secondary' }}
    />
  );
  return (
    <Card flush title="Not delivered" actions={recover}>
      <ul className="grid grid-cols-3 divide-x">
        {counts.map(({ label, status, count, colour }) => (
          <li key={status}>
            <Link
              href={filteredHref(`${scope.base}/deliveries`, { ...filter, statuses: [status] })}
              className="block px-4 py-2 -outline-offset-2 hover:bg-canvas"
            >
              <span className="block text-muted">{label}</span>{' '}
              <span className={clsx('text-xl/7 font-semibold tabular-nums', count ? colour : 'text-muted')}>
                {formatCount(count)}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
