import type { Dispatcher } from 'undici';
import { type Cause, causeOfStatus } from './causes';
import { decompress } from './decompress';
import { toFailure } from './failure';
import { LenientReader } from './lenient-reader';
import type { Connection, Pool } from './pool';
import { parseRetryAfter } from './retry-after';
import type { Listener } from './tap';

export type Outcome = {
  /** 0 without a response. */
  statusCode: number;
  /** The first 4 KiB of the response. A failure's is decompressed. */
  body: Buffer;
  /** Null for a 2xx. */
  cause: Cause | null;
  /** A redirect's `Location`, an error code, a blocked address, or the stage that timed out. */
  detail: string | null;
  retryAfterMs: number | null;
  durationMs: number;
};

const MAX_BODY_BYTES = 4096;
/** undici would read any number of 1xx responses, and each would be kept. */
const MAX_EARLY_BYTES = 32 * 1024;
const MAX_DETAIL_LENGTH = 500;
const NO_BODY = Buffer.alloc(0);

type Headers = Record<string, string | string[] | undefined>;

const first = (header: string | string[] | undefined) => (Array.isArray(header) ? header[0] : header);

export const noResponse = (cause: Cause, detail: string | null): Outcome => ({
  statusCode: 0,
  body: NO_BODY,
  cause,
  detail,
  retryAfterMs: null,
  durationMs: 0,
});

/** One request and its response, under one deadline. Once a status has arrived, nothing later changes the verdict. */
export class Exchange implements Dispatcher.DispatchHandler, Listener {
  private readonly startedAt = performance.now();
  private readonly outcome = noResponse('internal', null);
  private readonly chunks: Buffer[] = [];
  private readonly deadline: NodeJS.Timeout;
  private connection!: Connection;
  /** What arrived before undici gave a status, in case it never does. */
  private readonly early: Buffer[] = [];
  private earlyBytes = 0;
  /** Once it is set, undici has no more say. */
  private lenient?: LenientReader;
  private encoding?: string;
  private bytes = 0;
  private heard = false;
  private finished = false;

  constructor(
    private readonly pool: Pool,
    private readonly request: Dispatcher.DispatchOptions,
    timeoutMs: number,
    private readonly resolve: (outcome: Outcome) => void,
  ) {
    this.deadline = setTimeout(() => this.abandon('timeout', this.connection.stage), timeoutMs);
  }

  send(connection: Connection) {
    this.connection = connection;
    connection.client.dispatch(this.request, this);
  }

  // Bytes that came before the request was written are no answer to it.
  onRequestStart() {
    this.connection.listener = this;
  }

  onBytes(chunk: Buffer) {
    if (this.outcome.statusCode) return true;
    if (this.lenient || this.earlyBytes > MAX_EARLY_BYTES) {
      this.readLeniently().read(chunk);
      this.finishIfRead();
      return false;
    }
    this.early.push(chunk);
    this.earlyBytes += chunk.length;
    return true;
  }

  onRefusal() {
    if (this.outcome.statusCode) return false;
    this.readLeniently();
    this.finishIfRead();
    return !this.finished;
  }

  onResponseStarted() {
    this.heard = true;
  }

  onResponseStart(_: unknown, statusCode: number, headers: Headers) {
    if (statusCode >= 200 && !this.lenient && !this.finished) this.judge(statusCode, headers);
  }

  onResponseData(_: unknown, chunk: Buffer) {
    if (this.lenient) return;
    this.keep(chunk);
    if (this.bytes > MAX_BODY_BYTES) this.finish(false);
  }

  onResponseEnd() {
    if (!this.lenient) this.finish(true);
  }

  onResponseError(_: unknown, error: Error) {
    if (this.finished) return;
    const { connection } = this;
    const { cause, detail } = toFailure(error, connection.stage);
    if (cause !== 'reset' || !connection.reused || this.heard) return this.abandon(cause, detail);
    // The receiver closed an idle socket just as it was reused, which says nothing about its health.
    this.send(this.pool.open(connection.origin));
    connection.destroy();
  }

  private judge(statusCode: number, headers: Headers) {
    const { outcome } = this;
    outcome.statusCode = statusCode;
    outcome.cause = causeOfStatus(statusCode);
    if (!outcome.cause) return;
    outcome.retryAfterMs = parseRetryAfter(first(headers['retry-after']));
    if (outcome.cause === 'redirect') outcome.detail = first(headers.location) || null;
    this.encoding = first(headers['content-encoding']);
  }

  private keep(chunk: Buffer) {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
  }

  private readLeniently() {
    this.lenient ??= new LenientReader((chunk) => this.keep(chunk));
    for (const chunk of this.early.splice(0)) this.lenient.read(chunk);
    return this.lenient;
  }

  private finishIfRead() {
    if (this.lenient!.done || this.bytes > MAX_BODY_BYTES) this.abandon('bad_response', 'no HTTP status line');
  }

  /** The cause holds only if no status can be read in what has arrived. */
  private abandon(cause: Cause, detail: string) {
    if (this.finished) return;
    if (!this.outcome.statusCode) {
      const { statusCode, headers } = this.readLeniently();
      if (statusCode) this.judge(statusCode, headers);
      else Object.assign(this.outcome, { cause, detail });
    }
    this.finish(false);
  }

  private finish(reusable: boolean) {
    if (this.finished) return;
    this.finished = true;
    clearTimeout(this.deadline);
    const now = performance.now();
    if (reusable) this.pool.release(this.connection, now);
    else this.connection.destroy();

    const { outcome } = this;
    if (this.bytes) outcome.body = Buffer.concat(this.chunks, Math.min(this.bytes, MAX_BODY_BYTES));
    outcome.detail &&= outcome.detail.slice(0, MAX_DETAIL_LENGTH).replace(/\p{Cc}/gu, ' ');
    outcome.durationMs = Math.round(now - this.startedAt);
    if (!this.encoding || !this.bytes) return this.resolve(outcome);
    void decompress(outcome.body, this.encoding, MAX_BODY_BYTES).then((body) => this.resolve({ ...outcome, body }));
  }
}
