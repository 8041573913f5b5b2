import { plural } from '@/app/_lib/format';
import type { Hold } from '@/lib/operations/recoveries/holds';
import type { RecoveryRow } from '@/lib/operations/recoveries/rows';
import type { WhyNothing } from '@/lib/operations/recoveries/why-nothing';

export const deliveries = (total: number) => plural(total, 'delivery', 'deliveries');

export const nameOf = ({ kind }: RecoveryRow) => (kind === 'bulkReplay' ? 'Replay' : 'Recovery');

export const HOLDS: Record<Hold, string> = {
  install: 'all sending is paused',
  subscriber: 'sending to the subscriber is paused',
  endpoint: 'the endpoint is paused',
  line: 'an earlier event to an ordered endpoint is waiting for a retry',
};

export const SKIPS: Record<RecoveryRow['skips'][number]['reason'], string> = {
  disabled: 'the endpoint was disabled',
  deleted: 'the endpoint was deleted',
  cancelled: 'the event was cancelled, or its delivery skipped',
  expunged: 'the payload was expunged',
  overdue: 'the wait was too long',
};

export const WHY_NOTHING: Record<WhyNothing, string> = {
  test: 'Test events are not sent again.',
  deleted: 'Deliveries to a deleted endpoint cannot be sent again.',
  cancelled: 'Cancelled events cannot be sent again.',
  expunged: 'Events whose payload was expunged cannot be sent again.',
  scheduled: 'Scheduled events wait for their time.',
  dismissed: 'Dismissed deliveries are left out. Recover them from the Failed or Skipped tab of Deliveries.',
  otherTimes: 'The deliveries that match are of events from another time. Choose a longer period.',
  allDelivered: 'All of these were delivered. To send them again, replay them from the Delivered tab of Deliveries.',
  noMatch: 'No delivery matches.',
};
