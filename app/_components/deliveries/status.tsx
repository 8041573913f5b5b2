import { Archive, RefreshCw } from 'lucide-react';
import type { DeliveryRow } from '@/lib/operations/deliveries/rows';
import { type Cause, causeLabel } from '@/lib/outbound/causes';
import { Status, Time } from '../ui';

export function DeliveryStatus({ delivery }: { delivery: DeliveryRow }) {
  const { status, sending, attemptCount, dismissedAt } = delivery;
  if (status === 'delivered') return <Status tone="ok">Delivered</Status>;
  if (status === 'pending') {
    if (sending) return <Status tone="info">Sending</Status>;
    if (attemptCount === 0) return <Status tone="info">Pending</Status>;
    return (
      <Status tone="warn" icon={RefreshCw}>
        Retrying
      </Status>
    );
  }
  if (dismissedAt) return <Status icon={Archive}>Dismissed</Status>;
  return status === 'failed' ? <Status tone="danger">Failed</Status> : <Status>Skipped</Status>;
}

/** "200", "503 Unavailable" or "Timed out". */
export const answerLabel = ({ statusCode, cause }: { statusCode: number | null; cause: Cause | null }) =>
  [statusCode, cause && causeLabel(cause)].filter(Boolean).join(' ');

const SKIP_REASONS = {
  disabled: 'Endpoint disabled',
  deleted: 'Endpoint deleted',
  cancelled: 'Cancelled',
  expunged: 'Payload expunged',
};

/** What happened last. */
export const outcomeLabel = (delivery: DeliveryRow) =>
  delivery.status === 'skipped' && delivery.skipReason ? SKIP_REASONS[delivery.skipReason] : answerLabel(delivery);

export function NextAttempt({ delivery }: { delivery: DeliveryRow }) {
  if (delivery.sending) return 'now';
  if (!delivery.nextAttemptAt) return null;
  if (delivery.endpointState === 'paused') return 'when resumed';
  return delivery.overdue ? 'in its turn' : <Time value={delivery.nextAttemptAt} />;
}
