import { queryAlone, sql } from '@/lib/db/client';
import { DUE_HEADS } from './due-heads';

export interface Waiting {
  endpointId: string;
  subscriberId: string;
  version: number;
  /** Until its first row is due. */
  inMs: number;
}

/** The endpoints that may be sent to, and have work that is due within the horizon. */
export function findWaiting() {
  return queryAlone<Waiting>(sql`
    select endpoint_id as "endpointId", subscriber_id as "subscriberId", version,
      greatest(0, extract(epoch from min(due_at) - now()) * 1000)::float8 as "inMs"
    from ${DUE_HEADS} heads group by 1, 2, 3`);
}
