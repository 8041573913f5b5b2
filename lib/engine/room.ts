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
  private readonly shares = new LRUCache<string, number>({ max: 50_000 });

  private readonly failuresInRow = new LRUCache<string, number>({ max: 50_000 });

  private useOf(id: string) {
    return this.uses.get(id) ?? UNUSED;
  }

  private shareOf(id: string) {
    return this.shares.get(id) ?? LIMITS.firstShare;
  }

  /** Whether the endpoint is down to one request because it times out or says that it is overloaded. */
  isShrunk(endpointId: string) {
    return this.shareOf(endpointId) === 1;
  }

  isFailing(endpointId: string) {
    return (this.failuresInRow.get(endpointId) ?? 0) >= LIMITS.firstShare;
  }

  requestsFor({ id, subscriber }: Target) {
    const used = this.useOf(id).requests;
    const free = Math.min(
      this.shareOf(id) - used,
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
    if (cause) this.failuresInRow.set(id, (this.failuresInRow.get(id) ?? 0) + 1);
    else this.failuresInRow.delete(id);
    const share = this.shareOf(id);
    if (OVERLOADED.includes(cause)) this.shares.set(id, 1);
    else if (statusCode && (share < LIMITS.firstShare || this.useOf(id).requests * 2 >= share)) {
      this.shares.set(id, Math.min(share + 1, LIMITS.endpoint.requests));
    }
  }

  private add(id: string, requests: number, bytes: number) {
    const use = this.uses.get(id);
    if (!use) return void (requests && this.uses.set(id, { requests, bytes }));
    use.bytes += bytes;
    if ((use.requests += requests) === 0) this.uses.delete(id);
  }
}
