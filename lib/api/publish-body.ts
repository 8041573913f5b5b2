import type { Readable } from 'node:stream';
import readRawBody from 'raw-body';
import { HookwellError } from '@/lib/errors';
import { brokenOff, type Upload, uploadOf } from './upload';

const MiB = 1024 * 1024;
const SMALL_BYTES = 32 * 1024;
/** A body takes several times its size in memory until it is stored, so large ones take turns. */
const READING_BYTES = 32 * MiB;
const MAX_WAITING = 1000;
/** A body that has not arrived by then gives way to those that wait, and lines up again once more of it comes. */
const TURN_MS = 50;
/** How much of such unfinished bodies is kept meanwhile. */
const SET_ASIDE_BYTES = 64 * MiB;

let reading = 0;
let setAside = 0;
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

/** Reads for one turn, or for longer while nobody waits or there is no room to set the upload aside. */
async function readOneTurn(upload: Upload) {
  do await upload.read({ ms: TURN_MS });
  while (!upload.whole && (waiting.length === 0 || setAside + upload.size > SET_ASIDE_BYTES));
}

/** `length` is the most that the body can have. An upload takes no turn before it has shown itself to be large. */
async function withUpload<T>(upload: Upload, length: number, work: (bytes: Uint8Array) => Promise<T>) {
  await upload.read({ bytes: SMALL_BYTES });
  if (upload.size <= SMALL_BYTES) return work(upload.take());
  let ownAside = 0;
  function countAside(bytes: number) {
    setAside += bytes - ownAside;
    ownAside = bytes;
  }
  try {
    for (;;) {
      const done = await inTurn(length, async () => {
        countAside(0);
        await readOneTurn(upload);
        return upload.whole ? { result: await work(upload.take()) } : countAside(upload.size);
      });
      if (done) return done.result;
      await upload.read({ bytes: upload.size });
    }
  } finally {
    countAside(0);
    upload.abandon();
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
  const tooLarge = () =>
    new HookwellError('too_large', `The body is larger than ${maxMiB} MiB. A payload may have 1 MiB.`);
  const length = Number(headers['content-length'] ?? limit);
  if (length > limit) throw tooLarge();
  if (length > SMALL_BYTES) return withUpload(uploadOf(body, limit, tooLarge), length, work);
  return readRawBody(body, { limit }).then(work, () => Promise.reject(brokenOff()));
}
