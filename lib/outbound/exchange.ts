import type { Dispatcher } from 'undici';
import { type Cause, causeOfStatus } from './causes';
import { toFailure } from './failure';
import type { Connection, Pool } from './pool';
import { parseRetryAfter } from './retry-after';

export type Outcome = {
  /** 0 without a response. */
  statusCode: number;
  /** The first 4 KiB of the response. */
  body: Buffer;
  /** Null for a 2xx. */
  cause: Cause | null;
  /** A redirect's `Location`, an error code, a blocked address, or the stage that timed out. */
  detail: string | null;
  retryAfterMs: number | null;
  durationMs: number;
};

const MAX_BODY_BYTES = 4096;
const MAX_DETAIL_LENGTH = 500;
const NO_BODY = Buffer.alloc(0);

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
export class Exchange implements Dispatcher.DispatchHandler {
  private readonly startedAt = performance.now();
  private readonly outcome = noResponse('internal', null);
  private readonly chunks: Buffer[] = [];
  private readonly deadline: NodeJS.Timeout;
  private connection!: Connection;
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

  // undici tells its two handler interfaces apart by this method.
  onRequestStart() {}

  onResponseStarted() {
    this.heard = true;
  }

  onResponseStart(_: unknown, statusCode: number, headers: Record<string, string | string[] | undefined>) {
    if (statusCode < 200 || this.finished) return;
    const { outcome } = this;
    outcome.statusCode = statusCode;
    outcome.cause = causeOfStatus(statusCode);
    if (!outcome.cause) return;
    outcome.retryAfterMs = parseRetryAfter(first(headers['retry-after']));
    if (outcome.cause === 'redirect') outcome.detail = first(headers.location) || null;
  }

  onResponseData(_: unknown, chunk: Buffer) {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > MAX_BODY_BYTES) this.finish(false);
  }

  onResponseEnd() {
    this.finish(true);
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

  private abandon(cause: Cause, detail: string) {
    if (!this.outcome.statusCode) Object.assign(this.outcome, { cause, detail });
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
    this.resolve(outcome);
  }
}
