import { type Query, queryAlone, sql, type Sql } from '@/lib/db/client';
import type { Job } from '../job';
import { LEASE_END, newLeaseToken } from '../leases';
import { watched } from '../progress';
import { LIMITS } from '../room';
import { type EndpointSettings, versionOf } from '../settings';

/** How much an endpoint has room for. */
export interface Ask {
  endpoint: EndpointSettings;
  requests: number;
  bytes: number;
}

interface Row {
  endpointId: string;
  id: string;
  uid: string | null;
  eventType: string;
  payload: Buffer | null;
  contentType: string | null;
  cancelled: boolean;
  step: number;
  catchingUp: boolean;
  recoveryId: string | null;
  replay: boolean;
}

export interface Claimed {
  jobs: Job[];
  /** Events that were cancelled or expunged, and must be skipped. */
  withdrawn: Pick<Row, 'id' | 'cancelled'>[];
}

// Lane by lane, so that retries that are not yet due are never stepped over.
const OLDEST_DUE = sql`
  select due.* from unnest(enum_range(null::hookwell.lane)) as lanes(name), lateral (
    select ctid, bytes from hookwell.queue
    where endpoint_id = ask.endpoint and lane = lanes.name and lease is null and due_at <= now()
    order by due_at limit ask.requests for update skip locked) due
  limit ask.requests`;

/** The row that holds an ordered endpoint's line. */
export const HOLDER = sql`
  select ctid, bytes from hookwell.queue
  where event_id = (select holder_id from hookwell.gate where id = ask.endpoint) and endpoint_id = ask.endpoint
    and (lease is null and due_at <= now()) is true
  for update skip locked`;

/** Leases due rows, for those endpoints whose settings are still current. */
export async function claimRows(
  asks: Ask[],
  totalBytes: number,
  run: Query = queryAlone,
  pick: Sql = OLDEST_DUE,
): Promise<Claimed> {
  if (asks.length === 0) return { jobs: [], withdrawn: [] };
  const token = newLeaseToken();
  const asked = asks.map(({ endpoint: { id, subscriber }, requests, bytes }) => ({
    endpoint: id,
    subscriber: subscriber.id,
    version: subscriber.version,
    requests,
    bytes,
  }));
  const statement = sql`
    with picked as (
      select p.ctid, p.bytes, ask.bytes as room,
        sum(p.bytes) over (partition by ask.endpoint rows unbounded preceding) as endpoint_bytes
      from json_to_recordset(${JSON.stringify(asked)})
        as ask(endpoint text, subscriber text, version int, requests int, bytes int),
      lateral (${pick}) p
      where ask.version = ${versionOf(sql`ask.subscriber`)}
    ),
    leased as (
      update hookwell.queue set lease = ${token}, leased_until = (select ${LEASE_END}) where ctid = any(array(
        select ctid from (
          select ctid, bytes, sum(bytes) over (order by endpoint_bytes rows unbounded preceding) as all_bytes
          from picked where bytes <= ${LIMITS.smallBytes} or endpoint_bytes <= room) fitting
        where bytes <= ${LIMITS.smallBytes} or all_bytes <= ${totalBytes}))
      returning event_id, endpoint_id, event_type, step, resume_at, recovery_id, former_status
    )
    select l.endpoint_id as "endpointId", l.event_id as id, e.uid, l.event_type as "eventType", e.payload,
      e.content_type as "contentType", e.cancelled_at is not null as cancelled, l.step,
      l.resume_at is not null as "catchingUp", l.recovery_id as "recoveryId",
      (l.former_status = 'delivered') is true as replay
    from leased l left join lateral (select * from hookwell.event where id = l.event_id limit 1) e on true
    order by l.event_id`;
  const rows = await watched('claiming', () => run<Row>(statement));

  const endpoints = new Map(asks.map(({ endpoint }) => [endpoint.id, endpoint]));
  const jobs: Job[] = [];
  const withdrawn: Row[] = [];
  for (const row of rows) {
    const { endpointId, id, uid, eventType, payload, contentType, step, catchingUp, recoveryId, replay } = row;
    if (!payload || row.cancelled) withdrawn.push(row);
    else {
      const event = { id, uid, eventType, payload, contentType };
      const lease = { token, step, catchingUp, recoveryId };
      jobs.push({ endpoint: endpoints.get(endpointId)!, event, lease, replay });
    }
  }
  return { jobs, withdrawn };
}
