import type { Readable } from 'node:stream';
import readRawBody, { type RawBodyError } from 'raw-body';
import { HookwellError } from '@/lib/errors';

const MiB = 1024 * 1024;
const SMALL_BYTES = 32 * 1024;
/** A body takes several times its size in memory until it is stored, so large ones take turns. */
const READING_BYTES = 32 * MiB;
const MAX_WAITING = 1000;

let reading = 0;
const waiting: { bytes: number; start(): void }[] = [];

function startWaiting() {
  while (waiting[0] && reading + waiting[0].bytes <= READING_BYTES) {
    reading += waiting[0].bytes;
    waiting.shift()!.start();
  }
}

async function inTurn<T>(bytes: number, work: () => Promise<T>) {
  if (waiting.length >= MAX_WAITING) {
    throw new HookwellError('rate_limited', 'Too many large publishes are waiting.', { retryAfterSeconds: 1 });
  }
  await new Promise<void>((start) => {
    waiting.push({ bytes, start });
    startWaiting();
  });
  try {
    return await work();
  } finally {
    reading -= bytes;
    startWaiting();
  }
}

export interface WithBody {
  /** By lower-case name. */
  headers: { authorization?: string; 'content-length'?: string; 'idempotency-key'?: string };
  body: Readable;
}

/** Runs `work` on the body. One over the limit is refused without being buffered. */
export function withBody<T>({ headers, body }: WithBody, maxMiB: number, work: (bytes: Uint8Array) => Promise<T>) {
  const limit = maxMiB * MiB;
  const refuse = ({ status }: Pick<RawBodyError, 'status'>) => {
    if (status !== 413) throw new HookwellError('bad_request', 'The body did not arrive whole.');
    throw new HookwellError('too_large', `The body is larger than ${maxMiB} MiB. A payload may have 1 MiB.`);
  };
  const read = () => readRawBody(body, { limit }).then(work, refuse);
  const length = Number(headers['content-length'] ?? limit);
  if (length > limit) return refuse({ status: 413 });
  return length <= SMALL_BYTES ? read() : inTurn(length || limit, read);
}
