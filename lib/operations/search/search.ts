import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { heedsEmbargo, isReleased, RELEASED } from '@/lib/access/embargo';
import { authorize, can } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { query, type Sql, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { isId, SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { allOf } from '@/lib/operations/deliveries/conditions';
import { text } from '@/lib/operations/fields';
import { containing } from '@/lib/operations/subscribers/list-subscribers';

export const HITS_PER_KIND = 20;

export const searchInput = z.object({ q: text(2048) });

export interface Hit {
  kind: 'subscriber' | 'endpoint' | 'event' | 'attempt' | 'recovery' | 'eventType' | 'member' | 'apiKey';
  id: string;
  title: string;
  detail: string | null;
  subscriberId: string | null;
  subscriberName: string | null;
  /** An attempt's delivery. */
  eventId?: string;
  endpointId?: string;
}

interface Search {
  q: string;
  /** A LIKE pattern for any text that contains `q`. */
  like: string;
  /** Holds for the subscribers `s` within reach. */
  reach: Sql;
  /** Whether the search spans the install, rather than one subscriber's portal. */
  everywhere: boolean;
  actor: Actor;
}

const OWNER = sql`s.id as "subscriberId", s.name as "subscriberName"`;
const NO_OWNER = sql`null as "subscriberId", null as "subscriberName"`;

/** For each kind, the statement that finds it, best hits first, or nothing if this search cannot find that kind. */
const FINDERS: Record<Hit['kind'], (search: Search) => Sql | false> = {
  subscriber: ({ q, like, reach, everywhere }) =>
    everywhere &&
    sql`
      select s.id, s.name as title, s.uid as detail, ${OWNER} from hookwell.subscriber s
      where ${reach} and s.id <> ${SYSTEM_SUBSCRIBER_ID} and (s.id = ${q} or s.uid ilike ${like} or s.name ilike ${like})
      order by s.uid is distinct from ${q}, length(s.name), s.name`,

  endpoint: ({ q, like, reach }) => sql`
    select e.id, e.url as title, coalesce(nullif(e.description, ''), e.uid) as detail, ${OWNER}
    from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id
    where ${reach} and e.deleted_at is null
      and (e.id = ${q} or e.uid ilike ${like} or e.url ilike ${like} or e.description ilike ${like})
    order by e.uid is distinct from ${q}, length(e.url), e.id`,

  // The fence keeps the planner on the indexes of id, uid and tags, rather than walking all events in order.
  event: ({ q, reach, actor }) => sql`
    with found as materialized (
      select e.id, e.event_type as title, e.uid as detail, ${OWNER}
      from hookwell.event e join hookwell.subscriber s on s.id = e.subscriber_id
      where ${allOf(reach, heedsEmbargo(actor) && RELEASED)}
        and (e.id = ${q} or e.uid = ${q} or (e.tags is not null and e.tags @> ${[q]})) limit 1000
    )
    select * from found order by id desc`,

  // Attempts are keyed by endpoint, so this asks once for each endpoint within reach.
  attempt: ({ q, reach, actor }) =>
    isId('atmpt', q) &&
    sql`
      select a.id, a.url as title, null as detail, a.event_id as "eventId", a.endpoint_id as "endpointId", ${OWNER}
      from hookwell.attempt a join hookwell.subscriber s on s.id = a.subscriber_id
      where ${allOf(sql`a.id = ${q}`, heedsEmbargo(actor) && isReleased(sql`a.event_id`))} and a.endpoint_id = any(array(
        select e.id from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id where ${reach}))`,

  recovery: ({ q, reach, everywhere }) =>
    isId('qtask', q) &&
    sql`
      select r.id, 'Recovery by ' || r.created_by as title, r.status::text as detail, ${OWNER}
      from hookwell.recovery r left join hookwell.subscriber s on s.id = r.subscriber_id
      where r.id = ${q} and (${reach} or (${everywhere} and r.subscriber_id is null))`,

  eventType: ({ like, everywhere }) => sql`
    select name as id, name as title, nullif(description, '') as detail, ${NO_OWNER} from hookwell.event_type
    where name ilike ${like} and (${everywhere} or (listed and not archived)) order by length(name), name`,

  member: ({ q, like, reach, everywhere, actor }) =>
    everywhere &&
    can(actor, 'readMembers') &&
    sql`
      select p.id, p.email as title, m.role::text as detail, ${OWNER} from hookwell.person p
      join hookwell.membership m on m.user_id = p.id join hookwell.subscriber s on s.id = m.subscriber_id
      where ${reach} and (p.id = ${q} or p.email ilike ${like} or p.name ilike ${like}) order by p.email, s.name`,

  apiKey: ({ q, like, everywhere, actor }) =>
    everywhere &&
    can(actor, 'readInstall') &&
    sql`
      select id, name as title, case when revoked_at is not null then 'revoked' end as detail, ${NO_OWNER}
      from hookwell.api_key where id = ${q} or name ilike ${like} order by id desc`,
};

/** Finds things by id, uid, eventId, tag, name or URL: within one subscriber, or without one in the whole install. */
export async function search(actor: Actor, subscriberRef: string | undefined, input: z.input<typeof searchInput>) {
  const subscriber = subscriberRef === undefined ? null : await reachSubscriber(actor, 'read', subscriberRef);
  if (!subscriber) authorize(actor, 'readAll');
  // An id that was copied out of JSON or a log often comes with its quotes.
  const q = parse(searchInput, input).q.replace(/^(["'`])(.+)\1,?$/, '$2');
  if (!q) return [];
  const reach = subscriber ? sql`s.id = ${subscriber.id}` : sql`s.deleted_at is null`;
  const terms = { q, like: `%${containing(q).contains}%`, reach, everywhere: !subscriber, actor };
  const found = Object.entries(FINDERS).map(([kind, finder]) => {
    const statement = finder(terms);
    return statement
      ? query<Hit>(sql`select ${kind}::text as kind, * from (${statement} limit ${HITS_PER_KIND}) hits`)
      : [];
  });
  return (await Promise.all(found)).flat();
}
