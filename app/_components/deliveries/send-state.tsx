import type { PublisherPause } from '@/lib/operations/deliveries/publisher-pause';
import { Notice, Time } from '../ui';

/** What a person should know before a resend or a test event. */
export interface SendState {
  pause: PublisherPause;
  inFlightSince: Date | null;
}

export function PauseNotice({ pause, what, className }: { pause: PublisherPause; what: string; className?: string }) {
  if (!pause) return null;
  return (
    <Notice tone={pause === 'holds' ? 'neutral' : 'warn'} className={className}>
      {pause === 'holds'
        ? `${what} cannot be sent while the sender has paused your webhooks.`
        : `Sending to this subscriber is paused. ${what} from you goes out all the same.`}
    </Notice>
  );
}

export function InFlight({ what, since }: { what: string; since: Date }) {
  return (
    <Notice>
      {what} went out <Time value={since} />, and is waiting for the endpoint’s answer.
    </Notice>
  );
}
