import { query, type Sql, sql } from '@/lib/db/client';
import { timeOfId } from '@/lib/ids';
import type { Seek } from '@/lib/operations/paging';
import { type Cause, explain } from '@/lib/outbound/causes';
import { direction } from './conditions';

interface Stored {
  id: string;
  subscriberId: string;
  endpointId: string;
  eventId: string;
  manual: boolean;
  url: string;
  requestHeaders: string;
  statusCode: number;
  /** Null once expunged. */
  response: string | null;
  durationMs: number;
  cause: Cause | null;
  detail: string | null;
}

type Outcome = Pick<Stored, 'id' | 'statusCode' | 'cause' | 'detail'>;

/** Adds the attempt's time and, for a failure, what went wrong and what to try. */
export function presentAttempt<Attempt extends Outcome>(attempt: Attempt) {
  const { cause } = attempt;
  return { ...attempt, attemptedAt: timeOfId(attempt.id), explanation: cause && explain({ ...attempt, cause }) };
}

export type AttemptRow = ReturnType<typeof presentAttempt<Stored>>;

/** `where` is a condition on `hookwell.attempt a`. */
export async function readAttempts(where: Sql, seek: Omit<Seek, 'cursor'>): Promise<AttemptRow[]> {
  const rows = await query<Stored>(sql`
    select id, subscriber_id as "subscriberId", endpoint_id as "endpointId", event_id as "eventId", manual, url,
      request_headers as "requestHeaders", status_code as "statusCode", response, duration_ms as "durationMs",
      cause, detail
    from hookwell.attempt a where ${where} order by a.id ${direction(seek)} limit ${seek.take}`);
  return rows.map(presentAttempt);
}
