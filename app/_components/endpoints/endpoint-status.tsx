import { CirclePause } from 'lucide-react';
import { Status } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';

interface Props {
  endpoint: Pick<Endpoint, 'disabled' | 'disabledReason' | 'paused' | 'failingSince'>;
  pausedByPublisher?: boolean;
}

export function EndpointStatus({ endpoint, pausedByPublisher }: Props) {
  if (endpoint.disabled) {
    return <Status tone={endpoint.disabledReason === 'manual' ? 'neutral' : 'danger'}>Disabled</Status>;
  }
  if (endpoint.paused || pausedByPublisher) {
    return (
      <Status tone="warn" icon={CirclePause}>
        Paused
      </Status>
    );
  }
  return endpoint.failingSince ? <Status tone="danger">Failing</Status> : <Status tone="ok">Active</Status>;
}
