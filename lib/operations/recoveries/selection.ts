import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { sql } from '@/lib/db/client';
import { invalid, parse } from '@/lib/errors';
import type { DeliveryFilterInput } from '@/lib/operations/deliveries/filter';
import { statusesOf } from '@/lib/operations/deliveries/filter-sql';
import { plainFilter, type ReachedFilter, reachFilter } from '@/lib/operations/deliveries/reach-filter';

export const recoveryOptions = z.strictObject({
  /** `recover` takes what is not delivered, `bulkReplay` any status, and `replayMissing` only never-sent events. */
  kind: z.enum(['recover', 'replayMissing', 'bulkReplay']).default('recover'),
  /** Also takes events that were never sent to an endpoint that they match now. */
  includeMissing: z.boolean().default(false),
});

export type RecoveryOptions = z.input<typeof recoveryOptions>;

/** What a recovery takes. The count and the job read the same one, so they agree. */
export type Selection = z.output<typeof recoveryOptions> & { filter: ReachedFilter };

export async function reachSelection(actor: Actor, which: DeliveryFilterInput, input: RecoveryOptions) {
  // WITHHELD keeps embargoed events out of every recovery, whoever starts it.
  const filter = plainFilter(await reachFilter(actor, 'resend', which));
  const options = parse(recoveryOptions, input);
  const includeMissing = options.includeMissing || options.kind === 'replayMissing';
  if (includeMissing && !filter.subscriber) {
    throw invalid('includeMissing', 'Never-sent events are recovered for one subscriber at a time. Name one.');
  }
  return { filter, kind: options.kind, includeMissing } satisfies Selection;
}

/** The logged deliveries that the selection asks for. */
export function deliveriesOf({ kind, filter }: Selection): ReachedFilter {
  if (kind === 'bulkReplay') return filter;
  return { ...filter, statuses: statusesOf(filter).filter((status) => kind === 'recover' && status !== 'delivered') };
}

/** A condition on `hookwell.event e`. An event that waits for its `deliverAt` must not be sent early. */
export const WITHHELD = sql`(e.payload is null or e.cancelled_at is not null or e.deliver_at > now())`;

// The rest are conditions on `hookwell.delivery_log d`.

export const RECOVERABLE = sql`
  not d.test and not exists (select from hookwell.event e where e.id = d.event_id and ${WITHHELD})`;

/** Waiting for its first attempt, or in a recovery already: queueing it again would gain nothing. */
export const UNDER_WAY = sql`(case
  when d.status = 'pending' and d.attempt_count = 0 then true
  -- The second test is made once, and spares a lookup for each delivered row while no recovery runs.
  when d.status = 'pending' or d.status = 'delivered' and (select min(recovery_id) from hookwell.queue) is not null
  then (select recovery_id from hookwell.queue where event_id = d.event_id and endpoint_id = d.endpoint_id) is not null
  else false end)`;

/** An endpoint that was disabled since the count still gets its deliveries queued, so that they show as skipped. */
export const endpointCounted = ({ countedAt }: ReachedFilter) => sql`(
  select deleted_at is null and (disabled_reason is null or disabled_at > ${countedAt ?? null}::timestamptz)
  from hookwell.endpoint where id = d.endpoint_id)`;
