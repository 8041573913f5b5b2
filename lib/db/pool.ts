import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import { config } from '@/lib/config';
import { log } from '@/lib/log';
import { once } from '@/lib/once';
import { address } from './address';
import { Connection, type ConnectionOptions, EmbeddedConnection } from './connection';
import { noteFailure } from './errors';
import type { Prisma } from './generated/client';

export interface Ambient {
  prisma?: Prisma.TransactionClient;
  connection?: pg.PoolClient;
  afterCommit: (() => unknown)[];
}

/** The transaction that the running code is inside, if any. */
export const ambient = once('ambient', () => new AsyncLocalStorage<Ambient>());

class Pool extends pg.Pool {
  constructor(options: pg.PoolConfig & ConnectionOptions) {
    super({ ...address(), application_name: 'hookwell', ...options });
    this.on('error', (err) => log().warn({ err }, 'An idle database connection was lost'));
  }

  /** Lends a connection. After an error it is closed, which rolls back, and leaves a server that is now a standby. */
  async lend<T>(work: (connection: Connection | EmbeddedConnection) => Promise<T>) {
    const connection = await super.connect();
    try {
      const result = await work(connection as unknown as Connection);
      connection.release();
      return result;
    } catch (error) {
      noteFailure(error);
      connection.release(true);
      throw error;
    }
  }

  /** Each statement outside a transaction comes this way, Prisma's too, and so gets its deadlines. */
  override query: pg.Pool['query'] = ((statement: string | pg.QueryConfig, values?: unknown[]) =>
    this.lend((connection) =>
      connection.alone(typeof statement === 'string' ? { text: statement, values } : statement),
    )) as never;

  /** Notes the connection that Prisma takes for a transaction, so that plain SQL can join it. */
  override async connect() {
    const starting = ambient().getStore();
    const connection = await super.connect();
    if (starting && !starting.prisma) starting.connection = connection;
    return connection;
  }
}

function openPools() {
  const { DATABASE_URL, DATABASE_POOL_SIZE } = config();
  if (!DATABASE_URL) {
    // PGlite has one backend, which mixes up the transactions of several connections.
    const only = new Pool({
      Client: EmbeddedConnection,
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: 60_000,
    });
    return { shared: only, engine: only };
  }
  const half = DATABASE_POOL_SIZE / 2;
  return {
    shared: new Pool({ Client: Connection, max: Math.floor(half), lockMs: 5000 }),
    engine: new Pool({ Client: Connection, max: Math.ceil(half), lockMs: 3000 }),
  };
}

const pools = once('pools', openPools);

/** The connections of requests, pages and background jobs. */
export const pool = () => pools().shared;

/** The connections kept for accepting, claiming, leasing and recording, so that no read can take them all. */
export const enginePool = () => pools().engine;

export async function closePools() {
  for (const each of new Set(Object.values(pools()))) await each.end();
}
