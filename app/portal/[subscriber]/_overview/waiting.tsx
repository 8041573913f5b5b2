import { filteredHref } from '@/app/_components/deliveries/links';
import { nameOf } from '@/app/_components/endpoints/target';
import { Link, Notice } from '@/app/_components/ui';
import { formatCount, plural } from '@/app/_lib/format';
import type { Watched } from './attention';

/** A delivery whose request is in flight waits for nothing. */
export const hasBacklog = ({ health }: Watched) => health.waiting > health.sending;

function pace({ health: { throttleRate, ordered } }: Watched) {
  const limits = [
    ordered && 'one at a time, in order',
    throttleRate && `at most ${formatCount(throttleRate)} a second`,
  ];
  return limits.some(Boolean) && `, sent ${limits.filter(Boolean).join(', ')}`;
}

/** The endpoints that are not in trouble, but have not had all their events yet. */
export function WaitingNotice({ endpoints, base }: { endpoints: Watched[]; base: string }) {
  const total = endpoints.reduce((sum, { health }) => sum + health.waiting, 0);
  return (
    <Notice title={`${plural(total, 'delivery is', 'deliveries are')} waiting`}>
      <ul>
        {endpoints.map((watched) => {
          const { endpoint, health } = watched;
          return (
            <li key={endpoint.id} className="wrap-anywhere">
              <Link
                href={filteredHref(`${base}/deliveries`, { endpoint: endpoint.id, statuses: ['pending'] })}
                className="link"
              >
                {formatCount(health.waiting)} for {nameOf(endpoint)}
              </Link>
              {pace(watched)}.
            </li>
          );
        })}
      </ul>
    </Notice>
  );
}
