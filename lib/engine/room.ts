import { LRUCache } from 'lru-cache';
import type { Cause } from '@/lib/outbound/causes';

const MiB = 1024 * 1024;

export const LIMITS = {
  firstShare: 16,
  endpoint: { requests: 200, bytes: 16 * MiB },
  subscriber: { requests: 600, bytes: 32 * MiB },
  process: { requests: 2000, bytes: 96 * MiB },
  /** An idle endpoint may send one request past the limits above, so that hanging ones cannot lock it out. */
  sockets: 4000,
  /** A payload up to this size always fits: `sockets` bounds what they add up to. */
  smallBytes: 32 * 1024,
};

const OVERLOADED: (Cause | null)[] = ['timeout', 'rate_limited', 'unavailable'];
/** One sign of overload undoes this many other answers. So a share shrinks once more than one in eight is such a sign. */
const OVERLOAD_WEIGHT = 7;
/** Healthy receivers refuse a request now and then, and by chance a few close together. */
const TOLERATED_STRAIN = 4 * OVERLOAD_WEIGHT;

/** What its answers have shown of an endpoint. */
interface Standing {
  /** How many requests it may have at once. */
  share: number;
  /** Rises with each sign of overload, and falls with each other answer. */
  strain: number;
  failuresInRow: number;
}

const UNTRIED: Standing = { share: LIMITS.firstShare, strain: 0, failuresInRow: 0 };

interface Target {
  id: string;
  subscriber: { id: string };
}

interface Use {
  requests: number;
  bytes: number;
}

const UNUSED: Use = { requests: 0, bytes: 0 };

/** How much more this process may send at once: to an endpoint, to its subscriber, and in all. */
export class Room {
  private readonly total: Use = { ...UNUSED };
  /** By endpoint id and by subscriber id, while in use. */
  private readonly uses = new Map<string, Use>();
  private readonly standings = new LRUCache<string, Standing>({ max: 50_000 });

  private useOf(id: string) {
    return this.uses.get(id) ?? UNUSED;
  }

  private standingOf(id: string) {
    return this.standings.get(id) ?? UNTRIED;
  }

  /** Whether the endpoint is down to one request because it times out or says that it is overloaded. */
  isShrunk(endpointId: string) {
    return this.standingOf(endpointId).share === 1;
  }

  isFailing(endpointId: string) {
    return this.standingOf(endpointId).failuresInRow >= LIMITS.firstShare;
  }

  requestsFor({ id, subscriber }: Target) {
    const used = this.useOf(id).requests;
    const free = Math.min(
      this.standingOf(id).share - used,
      LIMITS.subscriber.requests - this.useOf(subscriber.id).requests,
      LIMITS.process.requests - this.total.requests,
    );
    return Math.max(free, used === 0 && this.total.requests < LIMITS.sockets ? 1 : 0);
  }

  bytesLeft() {
    return LIMITS.process.bytes - this.total.bytes;
  }

  bytesFor({ id, subscriber }: Target) {
    return Math.min(
      LIMITS.endpoint.bytes - this.useOf(id).bytes,
      LIMITS.subscriber.bytes - this.useOf(subscriber.id).bytes,
      // Half is kept for the endpoints that answer.
      this.bytesLeft() - (this.isShrunk(id) ? LIMITS.process.bytes / 2 : 0),
    );
  }

  fits(target: Target, bytes: number) {
    return this.requestsFor(target) > 0 && (bytes <= LIMITS.smallBytes || bytes <= this.bytesFor(target));
  }

  take({ id, subscriber }: Target, requests: number, bytes: number) {
    this.total.requests += requests;
    this.total.bytes += bytes;
    this.add(id, requests, bytes);
    this.add(subscriber.id, requests, bytes);
  }

  give(target: Target, requests: number, bytes: number) {
    this.take(target, -requests, -bytes);
  }

  /** Call it before giving the request's room back. A share grows only while it is really used. */
  learn({ id }: Target, { cause, statusCode }: { cause: Cause | null; statusCode: number }) {
    let standing = this.standings.get(id);
    if (!standing) this.standings.set(id, (standing = { ...UNTRIED }));
    const { share, strain } = standing;
    standing.failuresInRow = cause ? standing.failuresInRow + 1 : 0;
    if (OVERLOADED.includes(cause)) {
      standing.strain = Math.min(strain + OVERLOAD_WEIGHT, TOLERATED_STRAIN + OVERLOAD_WEIGHT);
      // A timeout is never tolerated, since each has held its room for long.
      if (cause === 'timeout' || standing.strain > TOLERATED_STRAIN)
        standing.share = Math.max(1, share - OVERLOAD_WEIGHT);
    } else if (statusCode) {
      standing.strain = Math.max(0, strain - 1);
      const grows = share < LIMITS.firstShare || this.useOf(id).requests * 2 >= share;
      if (grows) standing.share = Math.min(share + 1, LIMITS.endpoint.requests);
    }
  }

  private add(id: string, requests: number, bytes: number) {
    const use = this.uses.get(id);
    if (!use) return void (requests && this.uses.set(id, { requests, bytes }));
    use.bytes += bytes;
    if ((use.requests += requests) === 0) this.uses.delete(id);
  }
}
