import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import { config } from '@/lib/config';
import { log } from '@/lib/log';
import { once } from '@/lib/once';
import type { Prisma } from './generated/client';

export interface Ambient {
  prisma?: Prisma.TransactionClient;
  connection?: pg.PoolClient;
  afterCommit: (() => unknown)[];
}

/** The transaction that the running code is inside, if any. */
export const ambient = once('ambient', () => ({ storage: new AsyncLocalStorage<Ambient>(), open: 0 }));

/** Prisma misreads times in any zone but UTC. PgBouncer passes this start-up parameter on, unlike `SET` or `options`. */
export class UtcClient extends pg.Client {
  constructor(options?: string | pg.ClientConfig) {
    super(options);
    // A connection that is cut between two statements would otherwise crash the process. Its next query fails.
    this.on('error', () => {});
  }

  getStartupConf() {
    const base = pg.Client.prototype as unknown as { getStartupConf(): object };
    return { ...base.getStartupConf.call(this), TimeZone: 'UTC' };
  }
}

/** Notes the connection that Prisma takes for a transaction, so that plain SQL can join it. */
class Pool extends pg.Pool {
  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Parameters<pg.Pool['connect']>[0]): void;
  override connect(callback?: Parameters<pg.Pool['connect']>[0]) {
    if (callback) return super.connect(callback);
    const starting = ambient().storage.getStore();
    return super.connect().then((connection) => {
      if (starting && !starting.prisma) starting.connection = connection;
      return connection;
    });
  }
}

/** Where the embedded database listens, once this process has started it. */
export const embeddedSocket = once('embeddedSocket', () => ({ folder: undefined as string | undefined }));

function options(): pg.PoolConfig {
  const { DATABASE_URL, DATABASE_POOL_SIZE } = config();
  if (DATABASE_URL) {
    return {
      connectionString: DATABASE_URL,
      max: DATABASE_POOL_SIZE,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
    };
  }
  const { folder } = embeddedSocket();
  if (!folder) throw new Error('Set DATABASE_URL: only the `hookwell` command can run the embedded database.');
  // PGlite has one backend, which mixes up the transactions of several connections.
  return { host: folder, user: 'postgres', database: 'postgres', ssl: false, max: 1, idleTimeoutMillis: 0 };
}

export const pool = once('pool', () =>
  new Pool({ ...options(), application_name: 'hookwell', Client: UtcClient }).on('error', (err) =>
    log().warn({ err }, 'An idle database connection was lost'),
  ),
);
