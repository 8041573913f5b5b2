import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { hashToken } from '@/lib/encryption';
import { HookwellError } from '@/lib/errors';
import { once } from '@/lib/once';
import type { Actor } from './actor';

// The requests of a subscriber's members and portal links take turns, so that they cannot crowd out publishing, sending
// or other subscribers. Turns are counted in each process, whose time and memory they protect.

const TURNS = 2;
/** As many requests as a browser makes at once. */
const ORDINARY = 6;
/** Once a subscriber has this many open requests, a caller gets no more than ORDINARY. */
const CROWDED = 32;
const MAX_OPEN = 128;
const LONGEST_WAIT_MS = 30_000;
/** A request that takes longer goes on, but no longer holds up the line. */
const LONGEST_TURN_MS = 20_000;
/** While the line is long, each turn is followed by a rest of this many times its length. */
const REST_FACTOR = 3;
const LONGEST_REST_MS = 500;
/** A client that ignores Retry-After would otherwise keep the process busy refusing it. */
const REFUSAL_DELAY_MS = 1000;

interface Line {
  /** The requests that wait, work or are being sent their answer, in all and by caller. */
  open: number;
  openOf: Map<string, number>;
  free: number;
  waiting: Set<{ caller: string; start(): void }>;
}

/** By subscriber. Those that have been out of use the longest are forgotten. */
const lines = once('lines', () => new LRUCache<string, Line>({ max: 10_000 }));

function lineOf(name: string) {
  const line = lines().get(name) ?? { open: 0, openOf: new Map(), free: TURNS, waiting: new Set() };
  lines().set(name, line);
  return line;
}

const openOf = (line: Line, caller: string) => line.openOf.get(caller) ?? 0;

/** A caller that asks for more than a browser would leaves one turn free. */
const mayStart = (line: Line, caller: string) => line.free > (openOf(line, caller) > ORDINARY ? 1 : 0);

/** The caller with the fewest open requests goes first, so that a script does not hold up its owner's colleagues. */
function passTurn(line: Line) {
  line.free++;
  const [next] = [...line.waiting].sort((a, b) => openOf(line, a.caller) - openOf(line, b.caller));
  if (next && mayStart(line, next.caller)) next.start();
}

const tooMany = () =>
  new HookwellError('rate_limited', 'This subscriber is making too many requests at once. Try again in a moment.', {
    retryAfterSeconds: 1,
  });

export const clientGone = () => new HookwellError('bad_request', 'The client closed the connection.');

function waitForTurn(line: Line, caller: string, gone: AbortSignal) {
  return new Promise<void>((resolve, reject) => {
    if (gone.aborted) return reject(clientGone());
    function stopWaiting(error?: Error) {
      line.waiting.delete(waiter);
      clearTimeout(deadline);
      gone.removeEventListener('abort', abandon);
      if (error) return reject(error);
      line.free--;
      resolve();
    }
    const waiter = { caller, start: () => stopWaiting() };
    const abandon = () => stopWaiting(clientGone());
    const deadline = setTimeout(() => stopWaiting(tooMany()), LONGEST_WAIT_MS);
    gone.addEventListener('abort', abandon);
    line.waiting.add(waiter);
    if (mayStart(line, caller)) waiter.start();
  });
}

/** Gives the function that ends a turn which has just begun. */
function timeTurn(line: Line) {
  const began = performance.now();
  let ended = false;
  function end() {
    if (ended) return;
    ended = true;
    clearTimeout(lapse);
    const restMs = Math.min((performance.now() - began) * REST_FACTOR, LONGEST_REST_MS);
    if (line.waiting.size >= TURNS) setTimeout(passTurn, restMs, line);
    else passTurn(line);
  }
  const lapse = setTimeout(end, LONGEST_TURN_MS);
  return end;
}

export interface Caller {
  id: string;
  subscriberId: string;
}

/**
 * Counts a request as open until it calls `leave`, or refuses it. Its work goes in `inTurn`, which never starts once the
 * client is `gone`. Downloads last long, so they have a line of their own.
 */
export async function joinLine({ id: caller, subscriberId }: Caller, gone: AbortSignal, download = false) {
  const line = lineOf(download ? `${subscriberId} downloads` : subscriberId);
  const own = () => openOf(line, caller);
  if (line.open >= MAX_OPEN || (line.open >= CROWDED && own() >= ORDINARY)) {
    await sleep(REFUSAL_DELAY_MS);
    throw tooMany();
  }
  line.open++;
  line.openOf.set(caller, own() + 1);
  return {
    async inTurn<T>(work: () => Promise<T>) {
      await waitForTurn(line, caller, gone);
      const end = timeTurn(line);
      return work().finally(end);
    },
    leave() {
      line.open--;
      if (own() > 1) line.openOf.set(caller, own() - 1);
      else line.openOf.delete(caller);
    },
  };
}

/** Gives the subscriber an extra turn during `wait`: a request that waits for a slow receiver must not stop browsing. */
export async function lendTurn<T>(subscriberId: string, wait: () => Promise<T>) {
  const line = lineOf(subscriberId);
  passTurn(line);
  try {
    return await wait();
  } finally {
    line.free--;
  }
}

const holders = once(
  'credentialHolders',
  () =>
    new LRUCache<string, { actor: Actor | null }, () => Promise<Actor | null>>({
      max: 10_000,
      ttl: 60_000,
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context: find }) => ({ actor: await find() }),
    }),
);

/**
 * Whose line a request with this credential joins; nothing for the publisher and for strangers. A member of several
 * subscribers joins that of the one `asked` for. The answer is remembered, so that a flood costs no lookups before its
 * turn. It grants nothing: the request is authenticated afresh in its turn.
 */
export async function callerOf(credential: string, find: () => Promise<Actor | null>, asked = '') {
  const { actor } = await holders().forceFetch(hashToken(credential), { context: find });
  if (actor?.kind === 'portal') return { id: actor.id, subscriberId: actor.subscriberId };
  if (actor?.kind !== 'member') return undefined;
  const [first = actor.id] = Object.keys(actor.roles).sort();
  return { id: actor.id, subscriberId: Object.hasOwn(actor.roles, asked) ? asked : first };
}
