import { Badge } from '@/app/_components/ui';
import type { EventRow } from '@/lib/operations/events/rows';

export function EventBadges({ event }: { event: EventRow }) {
  return (
    <>
      {event.test && <Badge>Test</Badge>}
      {event.cancelledAt && <Badge tone="warn">Cancelled</Badge>}
      {event.expunged && <Badge>Expunged</Badge>}
    </>
  );
}
