import { Pause } from 'lucide-react';
import { Status } from '@/app/_components/ui';
import type { SubscriberHealth } from '@/lib/operations/stats/subscriber-health';

/** The one fact about a subscriber that matters most. */
export function HealthStatus({ paused, health }: { paused: boolean; health?: SubscriberHealth }) {
  if (paused)
    return (
      <Status tone="warn" icon={Pause}>
        Paused
      </Status>
    );
  if (!health?.endpoints) return <Status>No endpoints</Status>;
  if (health.failing) return <Status tone="danger">{health.failing} failing</Status>;
  if (health.disabled) return <Status tone="warn">{health.disabled} disabled</Status>;
  return <Status tone="ok">Healthy</Status>;
}
