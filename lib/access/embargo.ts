import { type Sql, sql } from '@/lib/db/client';
import type { Actor } from './actor';
import { can } from './permissions';

// An event belongs to the publisher until its `deliverAt`, and for good if it was cancelled before then.
// For a subscriber's people such an event is under embargo: it and its deliveries do not exist.

/** Whether embargoed events are hidden from this actor. */
export const heedsEmbargo = (actor: Actor) => !can(actor, 'readAll');

/** A condition on `hookwell.event e`. `least` passes over a null. */
const EMBARGOED = sql`e.deliver_at > least(now(), e.cancelled_at)`;

/** A condition on `hookwell.event e`. */
export const RELEASED = sql`(${EMBARGOED}) is not true`;

/** The same for the event with this id. As a scalar subquery, it leaves the plan of the statement around it alone. */
export const isReleased = (eventId: Sql) =>
  sql`(select true from hookwell.event e where e.id = ${eventId} and ${EMBARGOED}) is null`;

/** A subquery for the rows of `hookwell.delivery_log` that stored counts include, but a reader must not be told of. */
export const embargoedDeliveries = (subscriberId: string, heeded: boolean) => sql`(
  select d.* from hookwell.event e, lateral (select * from hookwell.delivery_log where event_id = e.id offset 0) d
  where ${heeded} and e.subscriber_id = ${subscriberId} and ${EMBARGOED})`;
