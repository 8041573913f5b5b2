import pg from 'pg';

/** The longest that a statement may run. The server cancels it then. */
export const STATEMENT_MS = 20_000;
/** A connection that has not even reported that cancellation is dead, as after a failover. */
const ANSWER_MS = STATEMENT_MS + 2000;
/** `begin` waits for nothing, so it finds a dead connection much sooner. */
const BEGIN_ANSWER_MS = 5000;

/**
 * Hookwell and Prisma read times and strings in these forms only, whatever the database's defaults are.
 * PgBouncer passes these start-up parameters on, unlike `SET` or `options`.
 */
const FORMATS = { TimeZone: 'UTC', DateStyle: 'ISO, MDY', standard_conforming_strings: 'on' };

/** A connection without deadlines, for migrating and moving. */
export class PlainConnection extends pg.Client {
  constructor(options?: pg.ClientConfig) {
    super(options);
    // A connection that is cut between two statements would otherwise crash the process. Its next query fails.
    this.on('error', () => {});
  }

  getStartupConf() {
    const base = pg.Client.prototype as unknown as { getStartupConf(): object };
    return { ...base.getStartupConf.call(this), ...FORMATS };
  }
}

export interface ConnectionOptions extends pg.ClientConfig {
  /** The longest that a statement waits for a lock. */
  lockMs?: number;
}

/**
 * A pool's connection to PostgreSQL. Its limits are set for each transaction, since PgBouncer keeps no setting for
 * longer. They are sent together with the first statement, so they cost no round trip.
 */
export class Connection extends PlainConnection {
  private readonly beginning: string;

  constructor({ lockMs, ...options }: ConnectionOptions = {}) {
    super({ ...options, pipeline: true, query_timeout: ANSWER_MS });
    // The idle limit keeps a frozen process from holding its locks for longer than its leases.
    this.beginning = `begin isolation level read committed; set local lock_timeout = ${lockMs};
      set local statement_timeout = ${STATEMENT_MS}; set local idle_in_transaction_session_timeout = ${STATEMENT_MS}`;
  }

  /** `settings` are `set local` statements. */
  begin(settings = '') {
    return super.query({ text: `${this.beginning}; ${settings}`, query_timeout: BEGIN_ANSWER_MS } as pg.QueryConfig);
  }

  // Prisma begins its transactions itself, also for a single nested write.
  override query: pg.Client['query'] = ((...args: Parameters<pg.Client['query']>) =>
    (args[0] as unknown as pg.QueryConfig).text === 'BEGIN' ? this.begin() : super.query(...args)) as never;

  /** Runs one statement in a commit of its own, in one round trip. */
  async alone(statement: pg.QueryConfig, settings?: string) {
    this.connection.stream.cork();
    const answers = Promise.all([this.begin(settings), super.query(statement), super.query('commit')]);
    this.connection.stream.uncork();
    return (await answers)[1];
  }
}

/** The embedded database has one backend, so no lock is ever waited for, and it cannot cancel a statement. */
export class EmbeddedConnection extends PlainConnection {
  begin(settings = '') {
    return this.query(`begin; ${settings}`);
  }

  async alone(statement: pg.QueryConfig, settings?: string) {
    if (!settings) return this.query(statement);
    await this.begin(settings);
    const result = await this.query(statement);
    await this.query('commit');
    return result;
  }
}
