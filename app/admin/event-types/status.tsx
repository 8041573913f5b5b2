import { Archive, EyeOff } from 'lucide-react';
import { Status } from '@/app/_components/ui';
import type { EventType } from './form';

export function EventTypeStatus({ eventType: { archived, listed, deprecated } }: { eventType: EventType }) {
  if (archived) return <Status icon={Archive}>Archived</Status>;
  if (!listed) return <Status icon={EyeOff}>Unlisted</Status>;
  return deprecated ? <Status tone="warn">Deprecated</Status> : <Status tone="ok">Listed</Status>;
}
