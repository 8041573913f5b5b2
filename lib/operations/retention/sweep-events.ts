import { config } from '@/lib/config';
import { Prisma, query, sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { dropReplays } from '@/lib/engine/skip';
import { idFloor } from '@/lib/ids';
import { ago, failureGrace, HOUR } from './periods';

// Ids hold the time, so the sweep walks up the events in ranges of ids, and `install.swept_to` says how far it has
// come. Hourly it begins again at the oldest, for the events that it had to keep.

const PAGE_EVENTS = 2000;
const PAGE_ATTEMPTS = 20_000;
const PAGE_BYTES = 64 * 1024 * 1024;

/** The range of ids past `from`, up to and including `to`. */
interface Range {
  from: string;
  to: string;
}

const within = (column: string, { from, to }: Range) =>
  sql`${Prisma.raw(column)} > ${from} and ${Prisma.raw(column)} <= ${to}`;

async function nextRange(from: string, end: string) {
  const rest = { from, to: end };
  const [{ to }] = (await query(sql`
    select least(
      ${end},
      (select min(id) from (
        select id, row_number() over (order by id) as nth, sum(bytes) over (order by id) as bytes from (
          select id, octet_length(payload) as bytes from hookwell.event where ${within('id', rest)}
          order by id limit ${PAGE_EVENTS}) page) sized
        where nth = ${PAGE_EVENTS} or bytes > ${PAGE_BYTES}),
      (select event_id from hookwell.attempt where ${within('event_id', rest)}
        order by event_id offset ${PAGE_ATTEMPTS} limit 1)) as "to"`)) as [Pick<Range, 'to'>];
  return { from, to };
}

async function deleteFinished(range: Range) {
  // A replay is no backlog, so nothing else keeps a paused one from holding its event for ever.
  await dropReplays(sql`${within('event_id', range)} and queued_at < ${ago(failureGrace())}`);
  // As a set, read once: a join would be planned as a loop whenever the statistics miss this range.
  const finished = sql`id not in (
    select event_id from hookwell.queue where ${within('event_id', range)}
    union
    select event_id from hookwell.delivery where ${within('event_id', range)}
      and status in ('failed', 'skipped') and updated_at > ${ago(failureGrace())})`;
  const locked = await query<{ id: string }>(sql`
    select id from hookwell.event
    where ${within('id', range)} and ${finished} and (deliver_at is null or deliver_at < ${ago(config().RETENTION)})
    order by id for update`);
  // A recovery may have queued some while the lock was awaited. Only a later statement can see that.
  await query(sql`
    delete from hookwell.event
    where ${within('id', range)} and id = any(${locked.map(({ id }) => id)}) and ${finished}`);

  // This also takes what a resend recorded just after its event went.
  const orphaned = sql`${within('event_id', range)}
    and event_id not in (select id from hookwell.event where ${within('id', range)})`;
  await query(sql`
    with attempts as (delete from hookwell.attempt where ${orphaned})
    delete from hookwell.delivery where ${orphaned}`);
}

/** Deletes a page of the finished events that are older than RETENTION, with their deliveries and attempts. */
export function sweepEvents() {
  return oneAtATime('retention', async () => {
    const end = idFloor('msg', Date.now() - config().RETENTION);
    const [{ from, stale }] = (await query(sql`
      select swept_to as "from", sweep_began_at < ${ago(Math.min(config().RETENTION, HOUR))} as stale
      from hookwell.install`)) as [{ from: string; stale: boolean | null }];
    const range = await nextRange(from, end);
    await deleteFinished(range);
    const again = range.to === end && from !== '' && Boolean(stale);
    await query(sql`
      update hookwell.install set swept_to = ${again ? '' : range.to},
        sweep_began_at = case when ${from === ''} then now() else sweep_began_at end`);
    return again || range.to !== end;
  });
}
