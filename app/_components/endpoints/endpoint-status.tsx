import { CirclePause } from 'lucide-react';
import { Status } from '@/app/_components/ui';
import type { SectionProps } from './scope';

export function EndpointStatus({ endpoint, scope }: Pick<SectionProps, 'endpoint' | 'scope'>) {
  if (endpoint.disabled) {
    return <Status tone={endpoint.disabledReason === 'manual' ? 'neutral' : 'danger'}>Disabled</Status>;
  }
  if (endpoint.paused || scope.pausedByPublisher) {
    return (
      <Status tone="warn" icon={CirclePause}>
        Paused
      </Status>
    );
  }
  return endpoint.failingSince ? <Status tone="danger">Failing</Status> : <Status tone="ok">Active</Status>;
}
