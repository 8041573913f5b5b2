import { setMaxListeners } from 'node:events';
import { Client } from 'undici';
import type { Stage } from './causes';
import type { Dial } from './dial';
import { type Listener, tap } from './tap';

const IDLE_MS = 30_000;
// A busy connection is never idle, and would otherwise outlive a change in DNS.
const MAX_AGE_MS = 300_000;

/** One socket, carrying one request at a time, so that a deadline can close it at any stage and harm nothing else. */
export class Connection {
  readonly client: Client;
  openedAt = 0;
  stage: Stage = 'dns';
  /** Whether this socket has carried an earlier request. */
  reused = false;
  /** The exchange whose request has been written and whose response has not ended. */
  listener?: Listener;
  private closing?: AbortController;

  constructor(
    readonly origin: string,
    dial: Dial,
  ) {
    this.client = new Client(origin, {
      // Nothing is ever pipelined here. At 1, undici would spend a further turn of the event loop on each response.
      pipelining: 2,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      // undici calls this again when the socket has closed before a request was written.
      connect: (_options, done) => {
        this.reused = false;
        this.openedAt = performance.now();
        this.closing = new AbortController();
        // Each address that is tried listens to it.
        setMaxListeners(0, this.closing.signal);
        dial(origin, this.closing.signal, (stage) => (this.stage = stage)).then(
          (socket) => {
            this.stage = 'response';
            done(null, tap(socket, this));
          },
          (error) => done(error, null),
        );
      },
    });
  }

  destroy() {
    this.listener = undefined;
    void this.client.destroy();
    this.closing?.abort();
  }
}

/** Keeps idle connections for reuse. An origin without one leaves nothing behind. */
export class Pool {
  private readonly idleByOrigin = new Map<string, Connection[]>();
  /** Longest idle first. */
  private readonly idle = new Set<Connection>();

  constructor(
    private readonly dial: Dial,
    private maxIdle = 2000,
  ) {}

  open(origin: string) {
    const connection = new Connection(origin, this.dial);
    connection.client.on('disconnect', () => this.idle.has(connection) && this.evict(connection));
    return connection;
  }

  take(origin: string) {
    const connection = this.idleByOrigin.get(origin)?.at(-1);
    if (!connection) return this.open(origin);
    this.remove(connection);
    return connection;
  }

  release(connection: Connection, now: number) {
    if (now - connection.openedAt > MAX_AGE_MS) return connection.destroy();
    connection.reused = true;
    connection.listener = undefined;
    const siblings = this.idleByOrigin.get(connection.origin);
    if (siblings) siblings.push(connection);
    else this.idleByOrigin.set(connection.origin, [connection]);
    this.idle.add(connection);
    if (this.idle.size > this.maxIdle) this.evict(this.idle.values().next().value!);
  }

  /** Closes idle connections now, and the others when they are released. */
  close() {
    this.maxIdle = 0;
    for (const connection of this.idle) this.evict(connection);
  }

  private evict(connection: Connection) {
    this.remove(connection);
    connection.destroy();
  }

  private remove(connection: Connection) {
    this.idle.delete(connection);
    const siblings = this.idleByOrigin.get(connection.origin)!;
    if (siblings.length === 1) this.idleByOrigin.delete(connection.origin);
    else siblings.splice(siblings.lastIndexOf(connection), 1);
  }
}
