import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { config } from '@/lib/config';

/** The memory settings that can be changed in a running process. */
export function tuneHeap() {
  // V8 would take requests in flight for long-lived objects and keep them among the old ones, which measured 70 MB.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Otherwise the heap may grow to four times what is in use before it is collected.
  setFlagsFromString('--heap-growing-percent=150');
  // V8's own task collects the young objects when their space is four fifths full, so a quarter more often.
  setFlagsFromString('--no-minor-gc-task');
  // Each event needs a few small buffers, and each pool that they are cut from is an allocation outside the heap.
  Buffer.poolSize = 32 * 1024;
  // Optimizing undici's and Prisma's WebAssembly takes up to 100 MB and gains nothing. The embedded database needs it.
  if (config().DATABASE_URL) setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  // Without spare cores, the collector's helper threads only wait for each other.
  if (availableParallelism() <= 2) setFlagsFromString('--no-parallel-scavenge');
}
