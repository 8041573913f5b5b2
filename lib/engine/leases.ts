import { randomInt } from 'node:crypto';
import { queryAlone, sql } from '@/lib/db/client';
import { log } from '@/lib/log';
import type { DeliveryKey } from './job';

export const LEASE_END = sql`clock_timestamp() + interval '20 seconds'`;
const RENEW_EVERY_MS = 5000;
const RETRY_AFTER_MS = 500;

/** One per statement, so that a row leased again, even by the same process, is told apart. */
export const newLeaseToken = () => randomInt(2 ** 31 - 1);

export interface Held extends DeliveryKey {
  token: number;
}

/** The leases of this process, renewed until their results are recorded. */
export class Leases {
  readonly held = new Set<Held>();
  private timer?: NodeJS.Timeout;

  add(lease: Held) {
    this.held.add(lease);
    this.timer ??= setTimeout(() => this.renew(), RENEW_EVERY_MS).unref();
  }

  private async renew() {
    let nextInMs = RENEW_EVERY_MS;
    try {
      // A locked row is being recorded; waiting for it could deadlock.
      if (this.held.size > 0) {
        await queryAlone(sql`
          update hookwell.queue set leased_until = ${LEASE_END} where ctid = any(array(
            select q.ctid
            from json_to_recordset(${JSON.stringify([...this.held])}) held("eventId" text, "endpointId" text, token int),
            lateral (
              select ctid from hookwell.queue
              where event_id = held."eventId" and endpoint_id = held."endpointId" and coalesce(lease = held.token, false)
              for update skip locked) q))`);
      }
    } catch (err) {
      log().warn({ err }, 'Leases could not be renewed');
      nextInMs = RETRY_AFTER_MS;
    }
    this.timer = this.held.size > 0 ? setTimeout(() => this.renew(), nextInMs).unref() : undefined;
  }
}

const PAGE = 5000;

/** Frees the rows of a process that has died or frozen. Says whether more may be left. */
export async function releaseLapsedLeases() {
  const released = await queryAlone(sql`
    update hookwell.queue set lease = null, leased_until = null where ctid = any(array(
      select ctid from hookwell.queue where lease is not null and leased_until < now()
      order by leased_until limit ${PAGE} for update skip locked))
    returning 1`);
  return released.length === PAGE;
}
