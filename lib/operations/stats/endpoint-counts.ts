import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { embargoedDeliveries, heedsEmbargo } from '@/lib/access/embargo';
import { type EndpointRef, reachEndpoint } from '@/lib/access/reach';
import { query, sql } from '@/lib/db/client';
import { invalid, parse } from '@/lib/errors';
import { idFloor } from '@/lib/ids';
import { time } from '@/lib/operations/fields';

export const endpointCountsInput = z.object({ since: time.nullish(), until: time.nullish() });

type Counts = Record<'logged' | 'untried' | 'retrying' | 'failed' | 'skipped', number>;

/** How many of the endpoint's rows in `delivery` have a lower event id. Only its own period is counted row by row. */
function loggedBefore(endpointId: string, eventId: string) {
  const period = sql`hookwell.period_of(${eventId})`;
  const earlier = sql`endpoint_id = ${endpointId} and period_id < ${period}`;
  return sql`(
    (select coalesce(sum(count), 0) from hookwell.delivery_count where ${earlier}) +
    (select coalesce(sum(count), 0) from hookwell.delivery_tally where ${earlier}) +
    (select count(*) from hookwell.delivery
      where endpoint_id = ${endpointId} and event_id >= ${period} and event_id < ${eventId}))`;
}

/** An endpoint's deliveries by status, without tests, for the events published in a range: by default, all that are kept. */
export async function countEndpointDeliveries(
  actor: Actor,
  ref: EndpointRef,
  input: z.input<typeof endpointCountsInput> = {},
) {
  const { id, subscriberId } = await reachEndpoint(actor, 'read', ref);
  const { since, until } = parse(endpointCountsInput, input);
  if (since && until && since > until) throw invalid('since', 'It must not be later than until.');
  const [from, to] = [idFloor('msg', since ?? 0), idFloor('msg', until ? until.getTime() + 1 : Infinity)];
  const range = sql`endpoint_id = ${id} and event_id >= ${from} and event_id < ${to}`;
  // The delivered ones are found by subtraction, so that their rows are never read.
  const [counts] = await query<Counts>(sql`
    with hidden as (select * from ${embargoedDeliveries(subscriberId, heedsEmbargo(actor))} d where ${range})
    select (${loggedBefore(id, to)} - ${loggedBefore(id, from)} -
        (select count(*) from hookwell.delivery where ${range} and test) -
        (select count(*) from hidden where part = 1))::float8 as logged,
      ((select count(*) from hookwell.queue where ${range} and lease is null and not logged) +
        (select count(*) from hookwell.queue where ${range} and lease is not null and not logged) -
        (select count(*) from hidden where part > 1))::int as untried,
      count(*) filter (where status = 'pending')::int as retrying,
      count(*) filter (where status = 'failed')::int as failed,
      count(*) filter (where status = 'skipped')::int as skipped
    from hookwell.delivery where ${range} and status <> 'delivered' and not test
      and event_id not in (select event_id from hidden)`);
  const { logged, untried, retrying, failed, skipped } = counts!;
  return { delivered: logged - retrying - failed - skipped, untried, retrying, failed, skipped };
}
