import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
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

/** Runs `work` on the body. One over the limit is refused without being buffered. */
export function withBody<T>(c: Context, maxMiB: number, work: (body: Uint8Array) => Promise<T>) {
  const refuse = () => {
    throw new HookwellError('too_large', `The body is larger than ${maxMiB} MiB. A payload may have 1 MiB.`);
  };
  const read = async () => work(new Uint8Array(await c.req.arrayBuffer()));
  const length = Number(c.req.header('content-length') ?? NaN);
  if (length <= SMALL_BYTES) return read();
  if (length > maxMiB * MiB) return refuse();
  if (length) return inTurn(length, read);
  return inTurn(maxMiB * MiB, () =>
    bodyLimit({ maxSize: maxMiB * MiB, onError: refuse })(c, async () => {}).then(read),
  );
}
